/* What walkers and birds share as they go between their pools and the crowd's rows. */
#ifndef MOTES_STEP_AGENTS_TRANSFER_H
#define MOTES_STEP_AGENTS_TRANSFER_H

#include "crowd/crowd.h"
#include "step/context.h"

/* A block's first row in the crowd is `first_row + block->row`. */
typedef struct motes_transfer {
    const motes_context *ctx;
    const motes_crowd *crowd;
    motes_emitter_state *emitter;
    uint32_t place; /* the emitter's */
    uint32_t first_row;
    uint64_t *total; /* for the visitor to add to, with motes_shared_add */
} motes_transfer;

/* Visits the agents of one type on all threads, with a motes_transfer. Returns the total. */
uint64_t motes_transfer_agents(const motes_context *ctx, const motes_crowd *crowd,
                               motes_agent_type type, motes_block_visitor *visitor);

/* The seconds of the agent's own that pass in one of the world's; 0 if it is stuck. */
static inline float motes_agent_time_scale(const motes_pool *pool, size_t slot, float emitters) {
    return motes_pool_word(pool, MOTES_C_STUCK_TO, slot) != 0
               ? 0
               : emitters * motes_pool_value(pool, MOTES_C_TIME_SCALE, slot);
}

/* Whether the agent's goal is a waypoint that others follow. */
static inline bool motes_has_more_waypoints(const motes_emitter_state *emitter, size_t slot) {
    return emitter->def.agent.goal_type == MOTES_GOAL_WAYPOINTS &&
           (emitter->def.agent.loop ||
            (uint64_t)motes_pool_word(&emitter->pool, MOTES_C_WAYPOINT, slot) + 1 <
                emitter->route->point_count);
}

void motes_take_next_waypoint(const motes_emitter_state *emitter, size_t slot);

/* The flow at each slot of the block, as a share of the agent's speed. */
void motes_sample_flow(const motes_transfer *t, const motes_block *block,
                       float flow[3][MOTES_BATCH]);

#endif
