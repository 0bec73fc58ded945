/* Decides how much work a frame's budget can carry while keeping real time. */
#ifndef MOTES_TIME_GOVERNOR_H
#define MOTES_TIME_GOVERNOR_H

#include <motes/scheduler.h>

/* All zeros is a governor that has seen nothing. */
typedef struct motes_governor {
    double limit;
} motes_governor;

/* Call after each motes_scheduler_report. `demand` is the work there would be in the long run with
 * nothing thinned. Returns the most work to aim for, or INFINITY if there is no need to thin. The
 * answer changes seldom, and the work may take seconds to follow it. */
double motes_governor_update(motes_governor *governor, const motes_scheduler *scheduler,
                             double demand);

#endif
