/* Choosing the velocities of walkers. */
#ifndef MOTES_CROWD_WALKERS_H
#define MOTES_CROWD_WALKERS_H

#include "crowd/crowd.h"
#include "kernels/walking.h"

/* Fills in the gaits and walls of the batch's lanes, from the rows that `self` names. */
typedef void motes_walker_briefing(const void *context, motes_walker_batch *batch);

typedef struct motes_walkers {
    motes_crowd crowd; /* whose rows and positions the caller fills */
    /* A walker must see this far beyond its own radius, or it could run into another in one step.
     */
    float least_sight;
    float usual_sight;
    /* A party looks as far as its sight in one step of this many. */
    uint32_t period, step;
    motes_walker_briefing *brief;
    const void *context;
} motes_walkers;

/* Sets the crowd's choices. */
void motes_walkers_choose(const motes_walkers *walkers, const motes_runner *runner);

#endif
