/* The work follows the cutoff only over seconds, so feedback on dropped time would overshoot.
 * Instead the cost model says how much the budget can carry, and the load says where it will
 * settle. */
#include "time/governor.h"

#include "time/bounds.h"
#include "time/scheduler_state.h"

static const double WINDOW_SECONDS = 0.5;
static const double RELEASE = 0.9; /* of the capacity: all thinning ends if the demand fits in it */
static const double LEAST_RAISE = 1.15;
static const double LULL = 0.7; /* the share of an overload under which it has only paused */
static const double TRIAL_SECONDS = 60;
static const double LONGEST_HOLD = 960;

enum {
    WINDOW_FRAMES = 8,
    WINDOWS_TO_CUT = 3,
    WINDOWS_TO_RAISE = 4,
    BURST_LULL = 12,
    EDGE_LULL = 3,
    MOST_PATIENCE = 60
};

/* The longest frame of a window is left out: it may be a hitch. */
static uint64_t steps_a_frame(const motes_governor *governor) {
    if (governor->window.frames >= WINDOW_FRAMES) {
        return governor->window.next_most_steps;
    }
    return governor->steps ? governor->steps : 1;
}

double motes_governor_capacity(const motes_governor *governor, const motes_scheduler *scheduler,
                               motes_cost_curve curve) {
    const motes_time_def *def = &scheduler->def;
    const uint64_t steps = steps_a_frame(governor);
    double target = def->budget == MOTES_BUDGET_AUTO ? (double)steps * motes_affordable_step(def)
                                                     : motes_planner_target(curve, def->budget);
    double capacity =
        target * motes_cost_curve_seconds(curve, 1) / motes_cost_curve_seconds(curve, steps);
    return governor->ceiling_left > 0 ? motes_lesser(capacity, governor->ceiling) : capacity;
}

/* The steps that the latest frame would have asked for, had the one before kept to the budget.
 * Going by a frame that the overload itself has lengthened would thin far too much. */
static uint64_t steps_needed(const motes_governor *governor, const motes_scheduler *scheduler) {
    const motes_latest_plan *plan = &scheduler->latest;
    if (governor->overrun <= 0) {
        return plan->steps_asked;
    }
    double seconds = (plan->frame_time - governor->overrun) * scheduler->def.scale;
    double steps = motes_greater(ceil(seconds * MOTES_NS_PER_SECOND / scheduler->clock.step), 1);
    return steps < (double)plan->steps_asked ? (uint64_t)steps : plan->steps_asked;
}

bool motes_governor_count_frame(motes_governor *governor, const motes_scheduler *scheduler,
                                double cost) {
    const uint64_t steps = steps_needed(governor, scheduler);
    governor->overrun = scheduler->def.budget > 0 ? cost - scheduler->def.budget : 0;
    motes_governor_window *window = &governor->window;
    window->seconds += motes_lesser(scheduler->latest.frame_time, WINDOW_SECONDS);
    window->frames += steps > 0;
    if (steps > window->most_steps) {
        window->next_most_steps = window->most_steps;
        window->most_steps = steps;
    } else if (steps > window->next_most_steps) {
        window->next_most_steps = steps;
    }
    return window->frames >= WINDOW_FRAMES && window->seconds >= WINDOW_SECONDS;
}

static void wait_longer(motes_governor *governor, uint32_t windows) {
    windows = windows < MOST_PATIENCE ? windows : MOST_PATIENCE;
    governor->patience = windows > governor->patience ? windows : governor->patience;
}

static double cut(motes_governor *governor, double cutoff, motes_load peak) {
    motes_governor_streak *streak = &governor->overloaded;
    if (streak->windows > 0) {
        peak.cutoff = motes_lesser(streak->cutoff, peak.cutoff);
        peak.now = motes_lesser(governor->overload, peak.now);
        wait_longer(governor, 2 * governor->lull); /* so as not to let go between two bursts */
    }
    *streak = (motes_governor_streak){streak->windows + 1, peak.cutoff};
    governor->roomy.windows = 0;
    governor->lull = 0;
    governor->overload = peak.now;
    governor->overload_steps = governor->steps;
    if (streak->windows < WINDOWS_TO_CUT) {
        return cutoff;
    }
    /* More work can lengthen frames until each needs another step, which the cost model cannot
     * foresee. Remember where that happened, for twice as long each time. */
    if (governor->trial_left > 0 && governor->steps > governor->trial_steps) {
        governor->ceiling = peak.now;
        governor->ceiling_hold =
            motes_lesser(2 * motes_greater(governor->ceiling_hold, TRIAL_SECONDS), LONGEST_HOLD);
        governor->ceiling_left = governor->ceiling_hold;
    } else if (governor->trial_left > 0) {
        wait_longer(governor, 2 * governor->patience + WINDOWS_TO_RAISE);
    }
    streak->windows = 0;
    governor->trial_left = 0;
    return streak->cutoff;
}

static double restore(motes_governor *governor, double cutoff, double wanted) {
    motes_governor_streak *streak = &governor->roomy;
    streak->cutoff = streak->windows > 0 ? motes_greater(streak->cutoff, wanted) : wanted;
    if (++streak->windows < WINDOWS_TO_RAISE + governor->patience) {
        return cutoff;
    }
    streak->windows = governor->overloaded.windows = 0;
    governor->trial_left = TRIAL_SECONDS;
    governor->trial_steps = governor->steps;
    return streak->cutoff;
}

static void end_window(motes_governor *governor) {
    const double seconds = governor->window.seconds;
    if (governor->trial_left > 0 && governor->trial_left <= seconds) {
        governor->patience = 0; /* the latest raise has held */
    }
    governor->trial_left = motes_greater(governor->trial_left - seconds, 0);
    governor->ceiling_left = motes_greater(governor->ceiling_left - seconds, 0);
    governor->steps = steps_a_frame(governor);
    governor->window = (motes_governor_window){0};
}

/* How many calm windows may lie between those of one overload. Repeated bursts pause for long. A
 * load at the very edge needs its extra step only in some windows, but loses time all the same. */
static uint32_t longest_lull(const motes_governor *governor, motes_load peak) {
    if (peak.now < LULL * governor->overload) {
        return BURST_LULL;
    }
    return governor->steps < governor->overload_steps ? EDGE_LULL : 0;
}

double motes_governor_judge(motes_governor *governor, double cutoff, motes_load peak) {
    end_window(governor);
    if (peak.capacity < motes_lesser(peak.now, peak.settled) && peak.cutoff > cutoff) {
        return cut(governor, cutoff, peak);
    }
    if (++governor->lull > longest_lull(governor, peak)) {
        governor->overloaded.windows = 0;
    }
    double wanted = RELEASE * peak.capacity >= peak.demand ? MOTES_NO_CUTOFF : peak.cutoff;
    if (wanted < cutoff && (wanted == MOTES_NO_CUTOFF ||
                            MOTES_GOVERNOR_AIM * peak.capacity >= LEAST_RAISE * peak.settled)) {
        return restore(governor, cutoff, wanted);
    }
    governor->roomy.windows = 0;
    return cutoff;
}
