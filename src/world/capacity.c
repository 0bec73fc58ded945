#include "world/capacity.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "world/journal.h"
#include "world/state.h"

#include <math.h>

enum {
    /* Steps are fused only while their births would fit even if nothing died. */
    SPARE_STEPS = 9
};

static double step_length(const motes_emitter_def *def, motes_ratio step_rate) {
    motes_step_clock clock = motes_clock_from(0, 0, step_rate, fmax(def->time_scale, 1));
    return motes_clock_length(&clock);
}

double motes_steady_count(const motes_world *world, const motes_emitter_def *def,
                          motes_ratio step_rate) {
    if (def->rate == 0) {
        return 0;
    }
    if (isinf(def->life.max) && world->capacity != UINT64_MAX) {
        return fmin((double)world->capacity, MOTES_MAX_CAPACITY);
    }
    double life = isinf(def->life.max) ? MOTES_ENDLESS_SECONDS : def->life.max;
    return ceil(def->rate * (life + SPARE_STEPS * step_length(def, step_rate))) + 1;
}

motes_status motes_choose_capacity(const motes_world *world, const motes_source *source,
                                   const motes_emitter_def *def, double needed,
                                   uint64_t *capacity) {
    double most = (double)world->capacity;
    needed = fmin(def->capacity ? (double)def->capacity : needed, most);
    if (needed > MOTES_MAX_CAPACITY) {
        return motes_refuse("emitter", "rate",
                            "needs room for %.0f particles, and an emitter holds at most %u",
                            needed, MOTES_MAX_CAPACITY);
    }
    if (def->capacity == 0) {
        double present = (double)source->capacity;
        needed = needed <= present
                     ? present
                     : fmax(needed, fmin(1.5 * present, fmin(most, MOTES_MAX_CAPACITY)));
    }
    *capacity = (uint64_t)needed;
    return MOTES_OK;
}

motes_status motes_provide(motes_world *world, motes_source *source, const motes_emitter_def *def,
                           uint64_t capacity, uint64_t components) {
    /* Without spare slots, a pool that stays nearly full would close all its gaps at every step. */
    uint64_t slots = capacity;
    if (def->rate > 0 || capacity > def->count) {
        slots += capacity < MOTES_TILE / 2 ? capacity / 4 : capacity / 8 + MOTES_TILE;
    }
    return motes_pool_grow(&source->pool, &world->allocator, world->kernels, slots, components);
}

uint64_t motes_room(const motes_world *world, const motes_source *source, uint64_t capacity) {
    uint64_t room = capacity > source->pool.live ? capacity - source->pool.live : 0;
    uint64_t world_room =
        world->capacity == UINT64_MAX ? room : world->capacity - motes_particle_count(world);
    return room < world_room ? room : world_room;
}

static motes_status capacity_for(const motes_world *world, const motes_source *source,
                                 double seconds, motes_ratio step_rate, uint64_t *capacity) {
    const motes_emitter_def *def = &source->def;
    double births = ceil(def->rate * (seconds * def->time_scale + step_length(def, step_rate)));
    double needed = source->pool.live + births;
    if (!isinf(def->life.max)) {
        double steady = motes_steady_count(world, def, step_rate);
        needed = fmax(source->pool.live + fmin(births, steady), steady);
    }
    motes_status status = motes_choose_capacity(world, source, def, needed, capacity);
    return status == MOTES_OK ? status : MOTES_ERROR_CAPACITY;
}

motes_status motes_reserve(motes_world *world, double seconds, motes_ratio step_rate, bool *grew) {
    *grew = false;
    /* All the memory first, and only then the limits. */
    for (int commit = 0; commit < 1 + *grew; commit++) {
        for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
            motes_source *source = motes_source_at(world, e);
            uint64_t capacity = source->capacity;
            if (source->def.rate > 0) {
                MOTES_TRY(capacity_for(world, source, seconds, step_rate, &capacity));
            }
            if (capacity != source->capacity) {
                MOTES_TRY(motes_provide(world, source, &source->def, capacity, 0));
                source->capacity = commit ? capacity : source->capacity;
                *grew = true;
            }
        }
    }
    return MOTES_OK;
}

motes_status motes_world_reserve(motes_world *world, double seconds) {
    MOTES_REQUIRE(world);
    MOTES_TRY(motes_check_range("reserve", "seconds", seconds, 0, MOTES_HUGE));
    bool grew;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = motes_reserve(world, seconds, world->step_rate, &grew);
    motes_float_mode_leave(host_mode);
    if (status == MOTES_OK && grew) {
        motes_journal_reserve(world, seconds);
    }
    return status;
}
