
#include "base/mix.h"
#include "base/quat.h"
#include "io/scene/binding.h"
#include "io/scene/passes.h"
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

static uint64_t seed_of_places(const motes_scene *scene, const motes_scene_effect *effect) {
    const uint64_t number = (uint64_t)(effect - (const motes_scene_effect *)scene->effects.items);
    return has_own_seed(effect) ? effect->seed : motes_mix64(~scene->world.seed) + number;
}

/* A world of its own, with a particle in the pose of each instance. Destroy it even on failure. */
static motes_status make_places(const motes_scene *scene, const motes_scene_effect *effect,
                                bool is_check, motes_world **places) {
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.threads = 1;
    def.lock = scene->world.lock;
    def.seed = seed_of_places(scene, effect);
    MOTES_TRY(motes_world_create(&def, places));
    return add_placer(*places, &effect->placer, is_check);
}

/* An instance's rotation in 2D. The shape's may tip it, as it must to lay a disc in the plane, and
 * then only its twist about the locked axis is kept. One that mirrors the plane stays whole. */
static motes_quat turn_in_plane(const motes_scene *scene, const motes_scene_effect *effect,
                                uint64_t index) {
    const int locked = (int)scene->world.lock - MOTES_LOCK_X;
    const motes_vec3 axis = vec3_sub(vec3_all(1), vec3_without(vec3_all(1), locked));
    motes_quat shape = quat_unit(effect->placer.def.rotation);
    const motes_vec3 twist = vec3_scale(axis, vec3_dot(axis, vec3(shape.x, shape.y, shape.z)));
    if (vec3_dot(twist, twist) + shape.w * shape.w > 1e-10f) {
        shape = quat_unit(quat(twist.x, twist.y, twist.z, shape.w));
    }
    const uint64_t bits = motes_mix64(motes_mix64(~seed_of_places(scene, effect)) + index);
    const double share = (double)(bits >> 11) * 0x1p-52 - 1;
    return quat_mul(quat_spun(axis, share * effect->placer.def.tumble), shape);
}

static double draw(motes_range range, uint64_t seed) {
    const double share = (double)(motes_mix64(seed) >> 11) * 0x1p-53;
    return range.min == range.max ? range.min : range.min + share * ((double)range.max - range.min);
}

/* A colour's parts share one number, as an emitter's do. */
static void draw_own_values(const motes_scene_effect *effect, uint64_t seed,
                            motes_parameter_value *values) {
    const motes_scene_own_range *own = effect->own_ranges.items;
    for (size_t n = 0; n < effect->own_ranges.count; n++) {
        const motes_vec3_range range = own[n].range;
        const uint64_t first = motes_mix64(~seed) + 3 * n, step = !own[n].is_color;
        values[n].value =
            vec3((float)draw((motes_range){range.min.x, range.max.x}, first),
                 (float)draw((motes_range){range.min.y, range.max.y}, first + step),
                 (float)draw((motes_range){range.min.z, range.max.z}, first + 2 * step));
    }
}

/* One move covers all its time, so it starts as far back as it will go during its delay. */
static motes_status spawn(motes_world *world, motes_effect effect, motes_instance_def def,
                          motes_vec3 velocity) {
    if (vec3_largest(velocity) == 0 || def.time_scale == 0) {
        return motes_effect_spawn(world, effect, &def, NULL);
    }
    const double playing = MOTES_MAX_LIFE;
    const motes_vec3 end = vec3_along(def.position, velocity, (float)playing);
    def.position = vec3_along(def.position, velocity, (float)-def.delay);
    motes_instance instance;
    MOTES_TRY(motes_effect_spawn(world, effect, &def, &instance));
    return motes_move(world, instance.id, end, NULL, (def.delay + playing) / def.time_scale);
}

static motes_status find_own_values(const motes_world *world, const motes_scene_effect *effect,
                                    motes_effect handle, motes_parameter_value *values) {
    const motes_scene_own_range *own = effect->own_ranges.items;
    for (size_t n = 0; n < effect->own_ranges.count; n++) {
        values[n] = (motes_parameter_value){0};
        MOTES_TRY(motes_parameter_find(world, handle, own[n].name, &values[n].parameter));
    }
    return MOTES_OK;
}

static motes_status spawn_all(const motes_scene *scene, motes_world *world,
                              const motes_scene_effect *effect, motes_effect handle,
                              const motes_world *places, double weight) {
    motes_parameter_value values[MOTES_MAX_MAP_KEYS];
    MOTES_TRY(find_own_values(world, effect, handle, values));
    const uint64_t total = effect->placer.def.count;
    const uint64_t stride = (uint64_t)fmax(1, fmin(weight, (double)total / FEWEST));
    motes_vec3 positions[BATCH], velocities[BATCH];
    motes_quat rotations[BATCH];
    const motes_column columns[] = {{MOTES_POSITION, 0, positions},
                                    {MOTES_VELOCITY, 0, velocities},
                                    {MOTES_ORIENTATION, 0, rotations}};
    motes_bookmark bookmark = {0};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = BATCH;
    query.bookmark = &bookmark;
    motes_instance_def def;
    motes_instance_def_init(&def, sizeof def);
    def.time_scale = effect->time_scale;
    def.parameters = values;
    def.parameter_count = effect->own_ranges.count;
    const bool is_seeded = has_own_seed(effect);
    for (uint64_t count = BATCH; count == BATCH; query.first += count) {
        MOTES_TRY(motes_particles_read(places, &query, columns, MOTES_COUNT_OF(columns), &count));
        for (uint64_t i = (stride - query.first % stride) % stride; i < count; i += stride) {
            def.position = positions[i];
            def.rotation = scene->world.lock == MOTES_LOCK_NONE
                               ? rotations[i]
                               : turn_in_plane(scene, effect, query.first + i);
            def.seed = is_seeded ? (motes_mix64(effect->seed) + query.first + i) * 2 + 1 : 0;
            const uint64_t seed =
                motes_mix64(seed_of_places(scene, effect)) + 2 * (query.first + i);
            def.delay = draw(effect->delay, seed);
            def.duration = draw(effect->duration, seed + 1);
            draw_own_values(effect, seed, values);
            MOTES_TRY(spawn(world, handle, def, velocities[i]));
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
            status = spawn_all(scene, world, &effects[i], handle, places, weight);
        }
        motes_world_destroy(places);
        MOTES_TRY(status);
    }
    return MOTES_OK;
}

static bool is_taken(const motes_scene *scene, const char *name) {
    const motes_scene_effect *effects = scene->effects.items;
    for (size_t i = 0; i < scene->effects.count; i++) {
        const motes_scene_emitter *placer = &effects[i].placer;
        const char *other = placer->full_name ? placer->full_name : placer->object.item.name;
        if (other && strcmp(other, name) == 0) {
            return true;
        }
    }
    return false;
}

/* An effect with no name goes by its file's, as "impact", or "impact-2" if that is taken. */
static motes_status name_effect(motes_scene *scene, motes_scene_effect *effect) {
    effect->placer.full_name = effect->placer.object.item.name;
    if (effect->placer.full_name) {
        return MOTES_OK;
    }
    const char *file = motes_file_name(effect->scene->path);
    const char *dot = strrchr(file, '.');
    const size_t length = dot ? (size_t)(dot - file) : strlen(file), size = length + 24;
    char *name = motes_arena_allocate(&scene->arena, size);
    MOTES_REQUIRE_MEMORY(name, "the names of effects");
    (void)snprintf(name, size, "%.*s", (int)length, file);
    for (size_t number = 2; is_taken(scene, name); number++) {
        (void)snprintf(name + length, size - length, "-%zu", number);
    }
    effect->placer.full_name = name;
    return MOTES_OK;
}

/* An emitter with no name goes by its place. */
static motes_status name_emitter(motes_arena *arena, const motes_scene_effect *effect,
                                 motes_scene_emitter *emitter, size_t place) {
    const char *first = effect->placer.full_name;
    char number[24];
    (void)snprintf(number, sizeof number, "%zu", place);
    const char *second = emitter->object.item.name ? emitter->object.item.name : number;
    const size_t size = strlen(first) + strlen(second) + sizeof "/";
    char *name = motes_arena_allocate(arena, size);
    MOTES_REQUIRE_MEMORY(name, "the names of emitters");
    (void)snprintf(name, size, "%s/%s", first, second);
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
        MOTES_TRY(name_effect(scene, &effects[i]));
        size_t place = 0;
        for (motes_scene_emitter *e = effects[i].scene->first_emitter; e; e = e->next) {
            e->object.handle = motes_effect_emitter_handle(effects[i].scene, handle, place);
            MOTES_TRY(name_emitter(&scene->arena, &effects[i], e, place++));
            *tail = e;
            tail = &e->next_listed;
        }
    }
    return MOTES_OK;
}
