/* The first stage of a pass, which decides everything that is known before the particles move. */
#ifndef MOTES_STEP_PLAN_PLANNER_H
#define MOTES_STEP_PLAN_PLANNER_H

#include "step/context.h"

typedef struct motes_pass {
    motes_plan plan;
    uint32_t steps;
    bool steers, solves; /* the world has agents, or a solver */
    bool has_events;     /* some emitter's events are wanted, by the host or a sub-emitter */
    uint64_t world_room; /* how many more particles the world allows */
    uint64_t non_finite_before;
} motes_pass;

/* Plans from one to `most_steps` steps. Pools grow here if they must. */
void motes_plan_pass(motes_context *ctx, uint64_t most_steps, motes_pass *pass);

#endif
