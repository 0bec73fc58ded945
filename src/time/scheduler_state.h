/* The inside of a scheduler, and the calls that only a world makes. */
#ifndef MOTES_TIME_SCHEDULER_STATE_H
#define MOTES_TIME_SCHEDULER_STATE_H

#include "time/pacer.h"
#include "time/smoothing.h"

#include <motes/scheduler.h>

typedef struct motes_latest_plan {
    double frame_time;
    double work;
    uint64_t steps_asked;   /* of the budget, leaving out those owed from earlier frames */
    uint64_t steps_to_time; /* 0 once reported */
} motes_latest_plan;

struct motes_scheduler {
    motes_time_def def;
    motes_allocator allocator;
    motes_clock clock;
    motes_smoothing smoothing;
    motes_cost_model costs; /* of a host's own steps, which it describes by one number */
    motes_pacer pacer;
    motes_latest_plan latest;
    motes_time_totals totals;
    double alpha;
};

/* A frame's steps, taken out of the bank, and what it takes to put some back. */
typedef struct motes_grant {
    motes_time_def def;
    motes_clock clock; /* before they were taken out */
    int64_t stepped_ns, dropped_ns;
} motes_grant;

/* Plans a frame under every guard but the budget, which is left to the caller and the pacer.
 * Errors: ARGUMENT. */
motes_status motes_scheduler_grant(motes_scheduler *scheduler, double frame_time,
                                   motes_frame *frame, motes_grant *grant);

/* Leaves everything as if the budget had held the frame to `steps` from the start. */
void motes_scheduler_cut_short(motes_scheduler *scheduler, motes_frame *frame, motes_grant *grant,
                               uint64_t steps);

#endif
