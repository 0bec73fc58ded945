/* The work follows the limit only over seconds, so feedback on dropped time would overshoot.
 * Instead the cost model says how much work the budget can carry, whatever the work is now. */
#include "time/governor.h"

#include "time/scheduler_state.h"

#include <math.h>

static const double WINDOW_SECONDS = 0.5;
/* Fractions of the capacity. The gaps between them and 1 are the dead band. */
static const double AIM = 0.8;
static const double RELEASE = 0.9;
static const double LEAST_RAISE = 1.15;
static const double TRIAL_SECONDS = 60;
static const double LONGEST_HOLD = 960;

enum {
    WINDOW_FRAMES = 8,
    WINDOWS_TO_CUT = 3,
    WINDOWS_TO_RAISE = 4
};

static void add_frame(motes_governor_window *window, const motes_latest_plan *plan) {
    window->seconds += fmin(plan->frame_time, WINDOW_SECONDS);
    window->frames += plan->steps_asked > 0;
    if (plan->steps_asked > window->most_steps) {
        window->next_most_steps = window->most_steps;
        window->most_steps = plan->steps_asked;
    } else if (plan->steps_asked > window->next_most_steps) {
        window->next_most_steps = plan->steps_asked;
    }
}

/* What a finished window showed. */
typedef struct reading {
    uint64_t steps;  /* that a frame needs to keep real time */
    double work;     /* now */
    double capacity; /* the most work at which those steps fit the budget */
    double one_step; /* seconds, at the work now */
} reading;

static reading read_window(const motes_governor_window *window, const motes_scheduler *scheduler) {
    /* The longest frame is left out: it may be a hitch. */
    reading now = {.steps = window->next_most_steps, .work = fmax(scheduler->latest.work, 1)};
    motes_cost_curve curve = motes_cost_model_curve(&scheduler->costs, scheduler->latest.work);
    now.capacity = now.work * motes_planner_target(curve, scheduler->def.budget) /
                   motes_cost_curve_seconds(curve, now.steps);
    now.one_step = motes_cost_curve_seconds(curve, 1);
    return now;
}

static void cut(motes_governor *governor, reading now) {
    governor->streak_capacity =
        governor->streak < 0 ? fmax(governor->streak_capacity, now.capacity) : now.capacity;
    governor->streak = governor->streak < 0 ? governor->streak - 1 : -1;
    if (-governor->streak < WINDOWS_TO_CUT) {
        return;
    }
    /* More work can lengthen frames until each needs another step, which the cost model cannot
     * foresee. Remember where that happened, for twice as long each time. */
    if (governor->trial_left > 0 && now.steps > governor->trial_steps) {
        governor->ceiling = now.one_step;
        governor->ceiling_hold =
            fmin(2 * fmax(governor->ceiling_hold, TRIAL_SECONDS), LONGEST_HOLD);
        governor->ceiling_left = governor->ceiling_hold;
    }
    governor->limit = AIM * governor->streak_capacity;
    governor->streak = 0;
    governor->trial_left = 0;
}

static void restore(motes_governor *governor, reading now, double demand) {
    governor->streak_capacity =
        governor->streak > 0 ? fmin(governor->streak_capacity, now.capacity) : now.capacity;
    governor->streak = governor->streak > 0 ? governor->streak + 1 : 1;
    if (governor->streak < WINDOWS_TO_RAISE) {
        return;
    }
    double capacity = governor->streak_capacity;
    governor->limit = RELEASE * capacity >= demand ? 0 : fmax(AIM * capacity, governor->limit);
    governor->streak = 0;
    governor->trial_left = TRIAL_SECONDS;
    governor->trial_steps = now.steps;
}

static void judge(motes_governor *governor, reading now, double demand) {
    double aimed_for = governor->limit > 0 ? fmin(governor->limit, demand) : demand;
    if (now.capacity < fmin(now.work, aimed_for)) {
        cut(governor, now);
        return;
    }
    if (governor->ceiling_left > 0) {
        now.capacity = fmin(now.capacity, now.work * governor->ceiling / now.one_step);
    }
    if (governor->limit > 0 &&
        (AIM * now.capacity >= LEAST_RAISE * governor->limit || RELEASE * now.capacity >= demand)) {
        restore(governor, now, demand);
    } else {
        governor->streak = 0;
    }
}

double motes_governor_update(motes_governor *governor, const motes_scheduler *scheduler,
                             double demand) {
    if (scheduler->def.budget == 0) {
        *governor = (motes_governor){0};
        return INFINITY;
    }
    motes_governor_window *window = &governor->window;
    if (scheduler->def.scale > 0) {
        add_frame(window, &scheduler->latest);
    }
    if (window->frames >= WINDOW_FRAMES && window->seconds >= WINDOW_SECONDS) {
        governor->trial_left = fmax(governor->trial_left - window->seconds, 0);
        governor->ceiling_left = fmax(governor->ceiling_left - window->seconds, 0);
        judge(governor, read_window(window, scheduler), demand);
        *window = (motes_governor_window){0};
    }
    return governor->limit > 0 ? governor->limit : INFINITY;
}
