/* Decides how far births must be thinned for a frame's steps to keep real time inside the budget.
 *
 * The decision is a cutoff on the scale of priorities. Priority p keeps p + 1 - cutoff of its
 * births, within 0 and 1, so a higher cutoff thins more. */
#ifndef MOTES_TIME_GOVERNOR_H
#define MOTES_TIME_GOVERNOR_H

#include "time/cost_model.h"
#include "time/fixed_cost.h"
#include "time/work.h"

#include <motes/scheduler.h>

#include <math.h>
#include <stdbool.h>

#define MOTES_NO_CUTOFF (-(double)INFINITY)
/* The share of the capacity to aim for. The gap between it and 1 is a dead band. */
#define MOTES_GOVERNOR_AIM 0.8

/* The load at one moment. All but the last are in seconds that a single step takes. */
typedef struct motes_load {
    double capacity; /* from motes_governor_capacity */
    double now;
    double settled; /* once the population has followed the cutoff in force */
    double demand;  /* once it has followed no cutoff at all */
    double cutoff;  /* at which it would settle at the aim */
} motes_load;

/* A run of frames that is judged as one. Only frames that asked for a step are counted. */
typedef struct motes_governor_window {
    double seconds;
    uint32_t frames;
    uint64_t most_steps, next_most_steps;
    motes_load peak; /* the heaviest so far, which the caller keeps */
    motes_work peak_work;
} motes_governor_window;

/* Windows that call for a change in one direction. */
typedef struct motes_governor_streak {
    uint32_t windows;
    double cutoff; /* the one among theirs that asks for the least change */
} motes_governor_streak;

/* All zeros is a governor that has seen nothing. */
typedef struct motes_governor {
    motes_governor_window window;
    uint64_t steps; /* that a frame needs to keep real time */
    double overrun; /* of the budget, by the latest frame */
    motes_governor_streak overloaded, roomy;
    double overload;         /* the least load in that streak */
    uint64_t overload_steps; /* a frame, in its latest window */
    uint32_t lull;           /* windows since that one */
    uint32_t patience;       /* more windows with room to wait for, since the load has come back */
    double trial_left;       /* seconds in which a cut counts as the failure of the latest raise */
    uint64_t trial_steps;    /* steps a frame when it was raised */
    double ceiling;          /* a cost of one step not to raise to again, until ceiling_left is 0 */
    double ceiling_left, ceiling_hold;

    /* The caller keeps these. */
    motes_fixed_cost fixed;
    double changed_at; /* the world's time when the cutoff last changed */
} motes_governor;

/* The most that one step may cost. `curve` tells how that grows with more steps, and how noisily.
 * Neither the budget nor the time scale may be 0. */
double motes_governor_capacity(const motes_governor *governor, const motes_scheduler *scheduler,
                               motes_cost_curve curve);

/* Counts the scheduler's latest frame, which cost `cost` seconds. Returns true if that ends a
 * window, which must be judged. */
bool motes_governor_count_frame(motes_governor *governor, const motes_scheduler *scheduler,
                                double cost);

/* Returns the cutoff to follow `cutoff`, given the heaviest load of the window. It seldom
 * changes. */
double motes_governor_judge(motes_governor *governor, double cutoff, motes_load peak);

#endif
