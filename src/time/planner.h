/* Chooses how many steps a wall-clock budget allows. */
#ifndef MOTES_TIME_PLANNER_H
#define MOTES_TIME_PLANNER_H

#include "time/cost_model.h"

/* All zeros is a planner that has not probed yet. Counts are of frames that the budget limited. */
typedef struct motes_planner {
    uint32_t since_probe;
    uint32_t probe_gap;
} motes_planner;

/* The cost to aim for so that noisy frames stay near `budget`. */
double motes_planner_target(motes_cost_curve curve, double budget);

/* Returns from 1 to `wanted`, which is at least 1. */
uint64_t motes_planner_choose(motes_planner *planner, motes_cost_curve curve, double budget,
                              uint64_t wanted);

#endif
