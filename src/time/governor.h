/* Decides how much work a frame's budget can carry while keeping real time. */
#ifndef MOTES_TIME_GOVERNOR_H
#define MOTES_TIME_GOVERNOR_H

#include <motes/scheduler.h>

/* A run of frames that is judged as one. Only frames that asked for a step are counted. */
typedef struct motes_governor_window {
    double seconds;
    uint32_t frames;
    uint64_t most_steps, next_most_steps;
} motes_governor_window;

/* All zeros is a governor that has seen nothing. */
typedef struct motes_governor {
    double limit; /* 0 for none */
    motes_governor_window window;
    int32_t streak;         /* windows in a row with room (positive) or overloaded (negative) */
    double streak_capacity; /* the estimate in that streak that asks for the least change */
    double trial_left;      /* seconds in which a cut counts as the failure of the latest raise */
    uint64_t trial_steps;   /* steps a frame when it was raised */
    double ceiling;         /* a cost of one step not to raise to again, until ceiling_left is 0 */
    double ceiling_left, ceiling_hold;
} motes_governor;

/* Call after each motes_scheduler_report. `demand` is the work there would be in the long run with
 * nothing thinned. Returns the most work to aim for, or INFINITY if there is no need to thin. The
 * answer changes seldom, and the work may take seconds to follow it. */
double motes_governor_update(motes_governor *governor, const motes_scheduler *scheduler,
                             double demand);

#endif
