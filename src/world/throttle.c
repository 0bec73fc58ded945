#include "world/throttle.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "world/capacity.h"
#include "world/journal.h"
#include "world/state.h"

#include <math.h>

enum {
    LEVELS = 128 /* throttles move in steps, so that they seldom move */
};

void motes_set_throttle(motes_world *world, motes_source *source, float throttle) {
    if (throttle != source->emission.throttle) {
        source->emission.throttle = throttle;

        motes_journal_throttle(world, source->object.id, throttle);
    }
}

void motes_set_thinning(motes_world *world, int32_t priority, float share) {
    motes_thinning thinning = {share < 1 ? priority : 0, 1 - share};
    if (thinning.priority != world->thinning.priority || thinning.cut != world->thinning.cut) {
        world->thinning = thinning;
        motes_journal_record(world, MOTES_LOG_THINNING, 0, &thinning, sizeof thinning);
    }
}

float motes_first_throttle(const motes_world *world, int32_t priority) {
    const motes_thinning thinning = world->thinning;
    if (thinning.cut == 0 || priority > thinning.priority) {
        return 1;
    }
    return priority == thinning.priority ? 1 - thinning.cut : 0;
}

/* A sub-emitter is thinned through its parent. */
static bool is_flowing(const motes_world *world, const motes_source *source) {
    double time = motes_clock_time(&source->emission.clock, world->steps);
    return source->def.rate > 0 && source->def.parent.id == 0 && time >= source->def.start &&
           time < source->def.stop;
}

/* The particles that an emitter's rate keeps alive. Aiming at this, and not at the present count,
 * takes the delay of a lifetime out of the control loop, which is what would make it swing. */
static double flow_of(const motes_world *world, const motes_source *source) {
    motes_range life = source->def.life;
    return (is_flowing(world, source) ? source->def.rate : 0) *
           (isinf(life.max) ? MOTES_ENDLESS_SECONDS : (life.min + life.max) / 2.0);
}

static double thinnable(const motes_world *world, const motes_source *source) {
    return fmin(flow_of(world, source), (double)source->capacity);
}

/* The particles that thinning would not remove. */
static double fixed(const motes_world *world, const motes_source *source) {
    return !is_flowing(world, source) || isinf(source->def.life.max) ? source->pool.live : 0;
}

/* Finds the highest priority below `above`, and the demand of the emitters that have it. */
static bool next_priority(const motes_world *world, int64_t above, int64_t *priority,
                          double *demand) {
    *priority = INT64_MIN;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        if (source->def.priority < above && source->def.priority >= *priority) {
            *demand = (source->def.priority == *priority ? *demand : 0) + thinnable(world, source);
            *priority = source->def.priority;
        }
    }
    return *priority != INT64_MIN;
}

/* Those above `priority` keep everything, those at it `share`, and those below it nothing. */
static void thin(motes_world *world, int64_t priority, double share) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        double throttle = 1;
        if (source->def.priority <= priority && is_flowing(world, source)) {
            double kept = source->def.priority == priority ? share * thinnable(world, source) : 0;
            throttle = floor(kept / flow_of(world, source) * LEVELS) / LEVELS;
        }
        motes_set_throttle(world, source, (float)throttle);
    }
}

void motes_govern(motes_world *world) {
    double fixed_work = 0, flowing = 0;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        fixed_work += fixed(world, motes_source_at(world, e));
        flowing += thinnable(world, motes_source_at(world, e));
    }
    double limit = motes_governor_update(&world->governor, world->scheduler, fixed_work + flowing);
    double room = fmax(limit - fixed_work, 0), demand = 0;
    int64_t priority = INT64_MAX;
    while (flowing > room && next_priority(world, priority, &priority, &demand)) {
        if (demand > room) {
            thin(world, priority, room / demand);
            return;
        }
        room -= demand;
        flowing -= demand;
    }
    thin(world, INT64_MIN, 1);
}

motes_status motes_world_set_governor(motes_world *world, int enabled) {
    MOTES_REQUIRE(world);
    if (!enabled) {
        motes_float_mode host_mode = motes_float_mode_enter();
        thin(world, INT64_MIN, 1);
        motes_float_mode_leave(host_mode);
        memset(&world->governor, 0, sizeof world->governor);
    }
    world->governed = enabled != 0;
    return MOTES_OK;
}
