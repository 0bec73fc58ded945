#include "io/scene/instances.h"

#include "base/mix.h"
#include "io/scene/binding.h"
#include "io/scene/effect.h"
#include "io/scene/files.h"
#include "io/scene/parts.h"
#include "io/util/path.h"

#include <math.h>
#include <stdio.h>

enum {
    BATCH = 256,
    FEWEST = 16 /* instances that thinning leaves an effect that has so many */
};

static bool has_own_seed(const motes_scene_effect *effect) {
    return motes_node_find(effect->placer.object.item.node, "seed") != NULL;
}

static motes_status add_placer(motes_world *places, const motes_scene_emitter *placer,
                               bool is_check) {
    motes_emitter_def def = placer->def;
    def.count = is_check ? 0 : def.count;
    if (placer->object.geometry) {
        MOTES_TRY(
            motes_scene_add_geometry(places, placer->object.geometry, is_check, &def.geometry));
    }
    return motes_locate_error(&motes_effect_section, placer->object.item.node,
                              motes_emitter_add(places, &def, NULL));
}

/* A world of its own, with a particle in the pose of each instance. Destroy it even on failure. */
static motes_status make_places(const motes_scene *scene, const motes_scene_effect *effect,
                                bool is_check, motes_world **places) {
    const uint64_t number = (uint64_t)(effect - (const motes_scene_effect *)scene->effects.items);
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.threads = 1;
    def.lock = scene->world.lock;
    def.seed = has_own_seed(effect) ? effect->seed : motes_mix64(~scene->world.seed) + number;
    MOTES_TRY(motes_world_create(&def, places));
    return add_placer(*places, &effect->placer, is_check);
}

static motes_status spawn_all(motes_world *world, const motes_scene_effect *effect,
                              motes_effect handle, const motes_world *places, double weight) {
    const uint64_t total = effect->placer.def.count;
    const uint64_t stride = (uint64_t)fmax(1, fmin(weight, (double)total / FEWEST));
    motes_vec3 positions[BATCH];
    motes_quat rotations[BATCH];
    const motes_column columns[] = {{MOTES_POSITION, 0, positions},
                                    {MOTES_ORIENTATION, 0, rotations}};
    motes_bookmark bookmark = {0};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = BATCH;
    query.bookmark = &bookmark;
    motes_instance_def def;
    motes_instance_def_init(&def, sizeof def);
    def.time_scale = effect->time_scale;
    const bool is_seeded = has_own_seed(effect);
    for (uint64_t count = BATCH; count == BATCH; query.first += count) {
        MOTES_TRY(motes_particles_read(places, &query, columns, MOTES_COUNT_OF(columns), &count));
        for (uint64_t i = (stride - query.first % stride) % stride; i < count; i += stride) {
            def.position = positions[i];
            def.rotation = rotations[i];
            def.seed = is_seeded ? (motes_mix64(effect->seed) + query.first + i) * 2 + 1 : 0;
            MOTES_TRY(motes_effect_spawn(world, handle, &def, NULL));
        }
    }
    return MOTES_OK;
}

static motes_status add_effect(motes_world *world, const motes_scene_effect *effect,
                               motes_effect *handle) {
    const motes_status status =
        motes_scene_add_effect_on(effect->scene, world, effect->placer.def.layers, handle);
    if (status != MOTES_OK) {
        motes_scene_explain_file(effect->file, status);
    }
    return status == MOTES_ERROR_CAPACITY ? MOTES_ERROR_FORMAT : status;
}

motes_status motes_scene_play_effects(const motes_scene *scene, motes_world *world, double weight) {
    const motes_scene_effect *effects = scene->effects.items;
    for (size_t i = 0; i < scene->effects.count; i++) {
        motes_effect handle;
        MOTES_TRY(add_effect(world, &effects[i], &handle));
        motes_world *places = NULL;
        motes_status status = make_places(scene, &effects[i], false, &places);
        if (status == MOTES_OK) {
            status = spawn_all(world, &effects[i], handle, places, weight);
        }
        motes_world_destroy(places);
        MOTES_TRY(status);
    }
    return MOTES_OK;
}

/* An effect with no name goes by its file's, and an emitter with none by its place. */
static motes_status name_emitter(motes_arena *arena, const motes_scene_effect *effect,
                                 motes_scene_emitter *emitter, size_t place) {
    const char *given = effect->placer.object.item.name;
    const char *first = given ? given : motes_file_name(effect->scene->path);
    const char *dot = given ? NULL : strrchr(first, '.');
    const size_t length = dot ? (size_t)(dot - first) : strlen(first);
    char number[24];
    (void)snprintf(number, sizeof number, "%zu", place);
    const char *second = emitter->object.item.name ? emitter->object.item.name : number;
    const size_t size = length + strlen(second) + sizeof "/";
    char *name = motes_arena_allocate(arena, size);
    if (!name) {
        return MOTES_FAIL_MEMORY("the names of emitters");
    }
    (void)snprintf(name, size, "%.*s/%s", (int)length, first, second);
    emitter->full_name = name;
    return MOTES_OK;
}

motes_status motes_scene_check_effects(motes_scene *scene, motes_world *world) {
    motes_scene_emitter **tail = &scene->first_listed;
    for (motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        e->full_name = e->object.item.name;
        *tail = e;
        tail = &e->next_listed;
    }
    motes_scene_effect *effects = scene->effects.items;
    for (size_t i = 0; i < scene->effects.count; i++) {
        motes_effect handle;
        MOTES_TRY(add_effect(world, &effects[i], &handle));
        effects[i].placer.object.handle = handle.id;
        motes_world *places = NULL;
        const motes_status status = make_places(scene, &effects[i], true, &places);
        motes_world_destroy(places);
        MOTES_TRY(status);
        size_t place = 0;
        for (motes_scene_emitter *e = effects[i].scene->first_emitter; e; e = e->next) {
            e->object.handle = motes_effect_emitter_handle(handle, place);
            MOTES_TRY(name_emitter(&scene->arena, &effects[i], e, place++));
            *tail = e;
            tail = &e->next_listed;
        }
    }
    return MOTES_OK;
}
