#include "world/throttle.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "time/bounds.h"
#include "time/scheduler_state.h"
#include "world/journal.h"
#include "world/state.h"
#include "world/workload.h"

#include <math.h>

/* Within a window, the emitters are surveyed again when the work has risen by this factor. */
static const double NEW_PEAK = 1.05;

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

static double cutoff_of(const motes_world *world) {
    const motes_thinning thinning = world->thinning;
    return thinning.cut > 0 ? (double)thinning.priority + thinning.cut : MOTES_NO_CUTOFF;
}

static double share_at(double cutoff, int32_t priority) {
    return motes_lesser(motes_greater((double)priority + 1 - cutoff, 0), 1);
}

float motes_first_throttle(const motes_world *world, const motes_source *parent, int32_t priority) {
    const double share = share_at(cutoff_of(world), priority);
    double fed = 1;
    for (; parent; parent = parent->parent) {
        fed *= parent->emission.throttle;
    }
    return (float)share < (float)fed ? (float)(share / fed) : 1;
}

/* What some emitters cost a step, in seconds. */
typedef struct burden {
    double fixed, thinnable;
} burden;

static void add_burden(burden *sum, const motes_demand *demand) {
    sum->fixed += demand->each * demand->fixed;
    sum->thinnable += demand->each * demand->thinnable;
}

/* Finds the highest priority below `above`, and the burden of the emitters that have it. */
static bool next_priority(const motes_world *world, int64_t above, int64_t *priority, burden *sum) {
    *priority = INT64_MIN;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_demand *demand = &motes_source_at(world, e)->demand;
        if (demand->priority < above && demand->priority >= *priority) {
            *sum = demand->priority == *priority ? *sum : (burden){0};
            add_burden(sum, demand);
            *priority = demand->priority;
        }
    }
    return *priority != INT64_MIN;
}

/* Gives `room` to the priorities from the highest down. Their fixed load comes out of it only if
 * `with_fixed`. */
static double cutoff_for(const motes_world *world, double room, bool with_fixed) {
    burden sum = {0};
    for (int64_t priority = INT64_MAX; next_priority(world, priority, &priority, &sum);) {
        room -= with_fixed ? sum.fixed : 0;
        if (sum.thinnable > room) {
            return (double)priority + 1 - (room > 0 ? room / sum.thinnable : 0);
        }
        room -= sum.thinnable;
    }
    return MOTES_NO_CUTOFF;
}

static motes_load survey(motes_world *world) {
    const motes_prices *prices = &world->scheduler->pacer.prices;
    const motes_work unthinnable = motes_overhead_of(world);
    const double overhead = motes_prices_one_step(prices, &unthinnable), cutoff = cutoff_of(world);
    motes_load load = {.capacity = motes_governor_capacity(&world->governor, world->scheduler,
                                                           motes_prices_curve(prices, 1)),
                       .now = overhead,
                       .settled = overhead};
    burden all = {overhead, 0};
    double fixed_below = 0; /* of the priorities that have lost all their births */
    motes_survey_demand(world);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        const motes_demand *demand = &source->demand;
        add_burden(&all, demand);
        load.now += demand->each * source->pool.live;
        load.settled +=
            demand->each * (demand->fixed + demand->thinnable * share_at(cutoff, demand->priority));
        fixed_below += demand->priority + 1.0 < cutoff ? demand->each * demand->fixed : 0;
    }
    load.now = motes_greater(load.now, motes_prices_one_step(prices, &prices->timed));
    load.demand = all.fixed + all.thinnable;

    const double aim = MOTES_GOVERNOR_AIM * load.capacity;
    if (all.fixed < load.capacity) {
        const double room = motes_greater(aim - all.fixed, (load.capacity - all.fixed) / 2);
        load.cutoff = cutoff_for(world, room, false);
    } else {
        /* No thinning can win back real time, so no priority pays for the fixed load of a lower. */
        load.cutoff = cutoff_for(world, aim - overhead, true);
        load.settled -= fixed_below;
    }
    return load;
}

/* The emitters must have been surveyed. */
static void thin(motes_world *world, double cutoff) {
    if (cutoff == MOTES_NO_CUTOFF) {
        motes_set_thinning(world, 0, 1);
    } else if (cutoff != cutoff_of(world)) {
        const double priority = motes_greater(ceil(cutoff) - 1, INT32_MIN);
        motes_set_thinning(world, (int32_t)priority, (float)(priority + 1 - cutoff));
    }
    cutoff = cutoff_of(world);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        motes_set_throttle(
            world, source,
            motes_demand_keep(world, source, share_at(cutoff, source->def.priority)));
    }
}

/* Emitters that were surveyed before have lived unwatched since, so their figures are forgotten. */
static void let_go(motes_world *world) {
    motes_set_thinning(world, 0, 1);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        motes_set_throttle(world, source, 1);
        source->demand = (motes_demand){0};
    }
    world->governor = (motes_governor){0};
}

/* Bursts and one-shots come and go within a window, so it is judged by its heaviest moment. */
void motes_govern(motes_world *world, double cost) {
    const motes_scheduler *scheduler = world->scheduler;
    motes_governor *governor = &world->governor;
    if (scheduler->def.budget == 0 && (governor->steps > 0 || world->thinning.cut > 0)) {
        let_go(world);
    }
    if (scheduler->def.budget == 0 || scheduler->def.scale == 0) {
        return;
    }
    const bool ends_window = motes_governor_count_frame(governor, scheduler, cost);
    const motes_prices *prices = &scheduler->pacer.prices;
    motes_governor_window *window = &governor->window;
    motes_work work = prices->timed;
    work.of[MOTES_WORK_BIRTH] = 0;
    const double now = motes_prices_one_step(prices, &work),
                 peak = motes_prices_one_step(prices, &window->peak_work);
    if (!ends_window && now <= NEW_PEAK * peak) {
        return;
    }
    const motes_load load = survey(world);
    if (now * NEW_PEAK >= peak) {
        window->peak_work = work;
        window->peak = load;
    }
    if (ends_window) {
        thin(world, motes_governor_judge(governor, cutoff_of(world), window->peak));
    }
}

motes_status motes_world_set_governor(motes_world *world, int enabled) {
    MOTES_REQUIRE(world);
    if (!enabled) {
        motes_float_mode host_mode = motes_float_mode_enter();
        let_go(world);
        motes_float_mode_leave(host_mode);
    }
    world->governed = enabled != 0;
    return MOTES_OK;
}
