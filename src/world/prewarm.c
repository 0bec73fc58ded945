#include "world/prewarm.h"

#include "world/pass.h"
#include "world/state.h"

void motes_prewarm(motes_world *world, motes_source *source) {
    uint64_t steps = (uint64_t)(source->def.prewarm / motes_clock_length(&world->clock) + 0.5);
    if (steps == 0 || source->parent) {
        return;
    }
    /* A view of the world with no other emitter, in which nothing is animated or reported. */
    motes_object *only = &source->object;
    motes_world alone = *world;
    alone.objects[MOTES_EMITTERS] = (motes_object_list){&only, 1, 1};
    alone.capacity -= world->capacity == UINT64_MAX ? 0 : motes_particle_count(world);
    alone.animated = false;
    alone.rehearsing = true;
    source->object.id = motes_next_handle(world); /* for a custom force to know it by */
    for (uint64_t left = steps; left > 0;) {
        left -= motes_run_pass(&alone, left);
    }
    source->object.id = 0;
    world->born = alone.born;
    world->born_elsewhere = alone.born_elsewhere;
    world->refused = alone.refused;
    world->non_finite = alone.non_finite;
    source->emission.clock.epoch_step -= steps; /* only its difference from a step is ever used */
    source->dynamics.revision = 0;
}
