#include "world/prewarm.h"

#include "platform/float_mode.h"
#include "world/animation.h"
#include "world/bodies.h"
#include "world/capacity.h"
#include "world/journal.h"
#include "world/opening.h"
#include "world/pass.h"
#include "world/state.h"

uint64_t motes_prewarm_steps(const motes_world *world, double seconds) {
    return (uint64_t)(seconds / motes_clock_length(&world->clock) + 0.5);
}

/* A parent runs at least as long as its children, and a child with no time of its own as long as
 * its parent. Returns the longest. */
static uint64_t share_with_families(const motes_world *world, uint32_t first) {
    const uint32_t count = motes_count_of(world, MOTES_EMITTERS);
    for (uint32_t e = count; e-- > first;) {
        const motes_source *source = motes_source_at(world, e);
        if (source->parent && source->parent->warm_steps < source->warm_steps) {
            source->parent->warm_steps = source->warm_steps;
        }
    }
    uint64_t longest = 0;
    for (uint32_t e = first; e < count; e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->parent && source->warm_steps == 0) {
            source->warm_steps = source->parent->warm_steps;
        }
        longest = source->warm_steps > longest ? source->warm_steps : longest;
    }
    return longest;
}

static bool any_interacts(const motes_world *world, uint32_t first) {
    bool found = false;
    for (uint32_t e = first; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        found = found || (source->warm_steps > 0 && (source->pool.column[MOTES_C_MEMO] ||
                                                     source->def.agent.type != MOTES_AGENT_NONE));
    }
    return found;
}

/* Takes up a jump in the world's time. */
static void show_all(motes_world *world) {
    for (int kind = 0; world->animated && kind < MOTES_GEOMETRIES; kind++) {
        for (uint32_t i = 0; i < motes_count_of(world, (motes_kind_number)kind); i++) {
            motes_object *object = world->objects[kind].items[i];
            if (object->tracks || kind == MOTES_COLLIDERS) {
                motes_animation_show(world, (motes_kind_number)kind, object);
            }
        }
    }
}

/* Wakes those that have `left` steps to run. Returns how many steps are left when the next wakes.
 */
static uint64_t wake(motes_world *world, uint64_t left, motes_instant present) {
    const uint64_t done = world->steps - present.step;
    uint64_t next = 0;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->warm_steps == left) {
            source->idle = false;
            source->emission.clock.epoch_step += done; /* only its difference from a step is used */
            source->dynamics.revision = 0;
            motes_emission_retime(world, source);
        }
        next = source->warm_steps < left && source->warm_steps > next ? source->warm_steps : next;
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->warm_steps == left && source->def.parent.id == 0) {
            motes_backdate_opening(world, source, present);
        }
    }
    return next;
}

/* The world's list holds only those that run, and those that they may meet. */
static void run(motes_world *world, uint64_t steps) {
    const motes_step_clock clock = world->clock;
    const motes_instant now = {world->steps, motes_world_time(world)};
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->warm_steps > 0 && motes_is_fresh(world, source) && source->last_length == 0) {
            motes_events_forget(world, source); /* its first births are now in the past */
        }
        source->idle = true;
        source->dynamics.revision = 0;
    }
    world->prewarming = (double)steps * clock.seconds / clock.steps;
    world->clock = motes_clock_from(now.step, now.time - world->prewarming, world->step_rate, 1);
    show_all(world);
    for (uint64_t left = steps; left > 0;) {
        for (uint64_t next = wake(world, left, now); left > next;) {
            left -= motes_run_pass(world, left - next);
        }
    }
    world->prewarming = 0;
    world->clock = clock;
    world->steps = now.step;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        source->emission.clock.epoch_step -= source->idle ? 0 : steps;
        source->idle = false;
        source->warm_steps = 0;
        source->dynamics.revision = 0;
    }
    show_all(world);
}

void motes_prewarm_from(motes_world *world, uint32_t first) {
    const uint64_t steps = share_with_families(world, first);
    if (steps == 0) {
        return;
    }
    const motes_world whole = *world;
    const bool interacts = any_interacts(world, first);
    if (!interacts) {
        motes_object_list *list = &world->objects[MOTES_EMITTERS];
        const uint64_t alive = world->capacity == UINT64_MAX ? 0 : motes_particle_count(world);
        *list =
            (motes_object_list){list->items + first, list->count - first, list->count - first, 0};
        world->capacity -= alive > 0 ? alive - motes_particle_count(world) : 0;
        world->solver = NULL;
        world->links = NULL;
        world->steering = NULL;
    }
    world->profiler.enabled = false;
    run(world, steps);
    world->profiler = whole.profiler;
    if (!interacts) {
        world->objects[MOTES_EMITTERS] = whole.objects[MOTES_EMITTERS];
        world->capacity = whole.capacity;
        world->solver = whole.solver;
        world->links = whole.links;
        world->steering = whole.steering;
    }
}

static motes_status prewarm(motes_world *world, const motes_prewarm *items, size_t count) {
    uint32_t first = motes_count_of(world, MOTES_EMITTERS);
    for (size_t i = 0; i < count; i++) {
        const motes_source *source = motes_source_find(world, items[i].emitter);
        if (!source) {
            return MOTES_ERROR_NOT_FOUND;
        }
        MOTES_TRY(motes_check_range("emitter", "prewarm", items[i].seconds, 0, MOTES_MAX_PREWARM));
        while (source->parent) {
            source = source->parent;
        }
        const uint32_t place = motes_object_place(world, MOTES_EMITTERS, source->object.id);
        first = place < first ? place : first;
    }
    for (size_t i = 0; i < count; i++) {
        motes_source *source = motes_source_find(world, items[i].emitter);
        source->def.prewarm = items[i].seconds;
        source->warm_steps = motes_prewarm_steps(world, items[i].seconds);
    }
    motes_prewarm_from(world, first);
    motes_owners_provide(world, false);
    motes_journal_record(world, MOTES_LOG_PREWARM, count, items, count * sizeof *items);
    return motes_take_shortage(world);
}

motes_status motes_emitters_prewarm(motes_world *world, const motes_prewarm *items, size_t count) {
    MOTES_REQUIRE(world);
    if (count == 0) {
        return MOTES_OK;
    }
    MOTES_REQUIRE(items);
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = prewarm(world, items, count);
    motes_float_mode_leave(host_mode);
    return status;
}
