/* The inside of a scheduler, which the governor reads. */
#ifndef MOTES_TIME_SCHEDULER_STATE_H
#define MOTES_TIME_SCHEDULER_STATE_H

#include "time/planner.h"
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
    motes_cost_model costs;
    motes_planner planner;
    motes_latest_plan latest;
    motes_time_totals totals;
    double alpha;
};

#endif
