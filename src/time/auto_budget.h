/* The budget that needs no setting: none while the world keeps real time with room to spare, and a
 * thirtieth of a second once it does not.
 *
 * It goes by the load, which is the cost of a step over the real time that the step covers. Frames
 * spiral only as that nears 1, whatever the host's frame rate and however long a hitch. */
#ifndef MOTES_TIME_AUTO_BUDGET_H
#define MOTES_TIME_AUTO_BUDGET_H

#include "time/cost_model.h"

#include <motes/scheduler.h>

#include <stdbool.h>

/* All zeros is a world that has not been overloaded. */
typedef struct motes_overload {
    bool suspected; /* the latest timing was too costly */
    bool confirmed; /* and so was the one before, or the cost model expected it */
} motes_overload;

/* The most that a step may cost and leave room to spare. The time scale must not be 0. */
static inline double motes_affordable_step(const motes_time_def *def) {
    const double most_load = 0.85;
    return most_load * def->step_rate.denominator / (def->step_rate.numerator * def->scale);
}

/* Fused steps grow cheaper as frames grow longer, so a load is judged on a long frame at least. */
static inline bool motes_overloads(motes_cost_curve curve, const motes_time_def *def,
                                   uint64_t steps) {
    const uint64_t long_frame = 8;
    steps = steps > long_frame ? steps : long_frame;
    return motes_cost_curve_seconds(curve, steps) > (double)steps * motes_affordable_step(def);
}

/* One timing alone confirms nothing, since the thread may have been preempted. */
static inline void motes_overload_note(motes_overload *overload, bool too_dear, bool expected) {
    overload->confirmed = too_dear && (overload->suspected || expected);
    overload->suspected = too_dear;
}

#endif
