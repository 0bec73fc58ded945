/* Makes worlds from a scene: the real one, one for checking, and a thinned one for the camera. */
#include "io/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHECK_ALLOWANCE = 64 * 1024 /* bytes for one emitter */
};

typedef motes_status emitter_adder(motes_world *world, motes_emitter_def def, void *context);

static motes_status populate(const motes_scene *scene, motes_world *world, emitter_adder *add,
                             void *context) {
    if (scene->governor) {
        MOTES_TRY(motes_world_set_governor(world, 1));
    }
    const motes_scene_force *forces = scene->forces.items;
    for (size_t i = 0; i < scene->forces.count; i++) {
        MOTES_TRY(motes_blame(&motes_force_section, forces[i].item.node,
                              motes_force_add(world, &forces[i].def, NULL)));
    }
    const motes_scene_collider *colliders = scene->colliders.items;
    for (size_t i = 0; i < scene->colliders.count; i++) {
        MOTES_TRY(motes_blame(&motes_collider_section, colliders[i].item.node,
                              motes_collider_add(world, &colliders[i].def, NULL)));
    }
    const motes_scene_emitter *emitters = scene->emitters.items;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        MOTES_TRY(motes_blame(&motes_emitter_section, emitters[i].item.node,
                              add(world, emitters[i].def, context)));
    }
    return MOTES_OK;
}

static motes_status build(const motes_scene *scene, motes_world_def def, emitter_adder *add,
                          void *context, motes_world **world) {
    def.time = &scene->time;
    motes_world *made;
    MOTES_TRY(motes_blame(&motes_scene_section, scene->root, motes_world_create(&def, &made)));
    motes_status status = populate(scene, made, add, context);
    if (status != MOTES_OK) {
        motes_world_destroy(made);
        return status;
    }
    *world = made;
    return MOTES_OK;
}

static motes_status add_whole(motes_world *world, motes_emitter_def def, void *context) {
    (void)context;
    return motes_emitter_add(world, &def, NULL);
}

motes_status motes_scene_create_world(const motes_scene *scene, const motes_world_def *host,
                                      motes_world **world) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(world);
    motes_world_def def = scene->world;
    if (host) {
        if (host->size < sizeof host->size || host->size > sizeof def) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "fill `host` with motes_world_def_init");
        }
        memcpy(&def, host, host->size);
        def.size = sizeof def;
        def.integrator = scene->world.integrator;
        def.seed = scene->world.seed;
        def.capacity = scene->world.capacity;
    }
    return build(scene, def, add_whole, NULL, world);
}

static void *allocate_within(void *context, size_t size, size_t alignment) {
    size_t *allowance = context;
    void *memory = NULL;
    alignment = alignment < sizeof memory ? sizeof memory : alignment;
    if (size > *allowance || posix_memalign(&memory, alignment, size) != 0) {
        return NULL;
    }
    *allowance -= size;
    return memory;
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    free(memory);
}

static motes_status add_and_remove(motes_world *world, const motes_emitter_def *def) {
    motes_emitter emitter;
    MOTES_TRY(motes_emitter_add(world, def, &emitter));
    return motes_emitter_remove(world, emitter);
}

/* The core checks a def before it asks for a pool. So on a small allowance it judges the real
 * counts by its own rules, and makes few particles or none. If the allowance runs out, an emitter
 * with no particles shows that this hid no other fault. */
static motes_status try_emitter(motes_world *world, motes_emitter_def def, void *context) {
    size_t *allowance = context;
    *allowance = CHECK_ALLOWANCE;
    motes_status status = add_and_remove(world, &def);
    *allowance = SIZE_MAX;
    def.count = 0;
    def.capacity = 1;
    return status == MOTES_ERROR_MEMORY ? add_and_remove(world, &def) : status;
}

motes_status motes_scene_check_world(const motes_scene *scene) {
    size_t allowance = SIZE_MAX;
    motes_world_def def = scene->world;
    def.threads = 1;
    def.allocator = (motes_allocator){allocate_within, release, &allowance};
    motes_world *world;
    MOTES_TRY(build(scene, def, try_emitter, &allowance, &world));
    motes_world_destroy(world);
    return MOTES_OK;
}

static motes_status add_thinned(motes_world *world, motes_emitter_def def, void *context) {
    const double weight = *(const double *)context;
    def.count = (uint64_t)ceil((double)def.count / weight);
    def.capacity = (uint64_t)ceil((double)def.capacity / weight);
    def.rate /= weight;
    return motes_emitter_add(world, &def, NULL);
}

static double capped(double particles, uint64_t capacity) {
    return capacity ? fmin(particles, (double)capacity) : particles;
}

motes_status motes_scene_create_thinned(const motes_scene *scene, double particles, double seconds,
                                        motes_world **world, double *weight) {
    const motes_scene_emitter *emitters = scene->emitters.items;
    double most = 0;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        const motes_emitter_def *def = &emitters[i].def;
        double births = def->rate * fmin(seconds * def->time_scale, def->life.max);
        most += capped((double)def->count + births, def->capacity);
    }
    *weight = fmax(1, capped(most, scene->world.capacity) / particles);
    motes_world_def def = scene->world;
    def.threads = 1;
    if (def.capacity) { /* each emitter's count may have been rounded up */
        def.capacity = (uint64_t)ceil((double)def.capacity / *weight) + scene->emitters.count;
    }
    return build(scene, def, add_thinned, weight, world);
}
