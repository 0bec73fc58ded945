/* The first stage of a round, which decides everything that is known before the particles move. */
#ifndef MOTES_STEP_PLAN_PLANNER_H
#define MOTES_STEP_PLAN_PLANNER_H

#include "step/context.h"

/* A pass is one round of many steps if nothing changes or interacts. Otherwise it has a round for
 * each step, and some tiles run ahead of them (lead.h). */
typedef struct motes_pass {
    uint32_t length, taken; /* steps: in all, and in the rounds that are over */

    /* The round under way. */
    motes_plan plan;
    uint32_t steps;
    bool steers, solves; /* the world has agents, or a solver */
    bool has_events;     /* some emitter's events are wanted, by the host or a sub-emitter */
    uint64_t world_room; /* how many more particles the world allows */
    uint64_t non_finite_before;
} motes_pass;

/* Plans the next round. The first may shorten the pass. Pools grow here if they must. */
void motes_plan_round(motes_context *ctx, motes_pass *pass);

#endif
