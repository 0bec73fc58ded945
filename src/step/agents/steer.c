#include "step/agents/steer.h"

#include "crowd/stature.h"
#include "particles/progress.h"
#include "step/agents/birds.h"
#include "step/agents/routing.h"
#include "step/agents/walkers.h"
#include "step/workspace.h"

static void forget_goal_events(const motes_pool *pool) {
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        float *progress = pool->column[MOTES_C_PROGRESS] + motes_pool_first_slot(pool, tile_index);
        for (size_t i = 0, used = motes_padded(pool->tiles[tile_index].used); i < used; i++) {
            motes_set_word(progress, i, motes_word_at(progress, i) & ~(uint32_t)MOTES_GOAL_EVENTS);
        }
    }
}

static motes_crowd crowd_of(const motes_context *ctx, uint32_t count) {
    motes_crowd crowd = {.count = count, .dt = (float)motes_clock_dt(&ctx->clock)};
    motes_crowd_place(&crowd, ctx->steering->block, count);
    return crowd;
}

void motes_steer(motes_context *ctx) {
    uint32_t counts[MOTES_AGENT_FLOCK + 1] = {0};
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->def.agent.type != MOTES_AGENT_NONE) {
            counts[emitter->def.agent.type] += emitter->pool.live;
            emitter->stature = motes_stature_of(&emitter->def.agent, emitter->max_radius);
            forget_goal_events(&emitter->pool);
        }
    }
    if (counts[MOTES_AGENT_WALKER] > 0 && ctx->navigation) {
        motes_find_routes(ctx, counts[MOTES_AGENT_WALKER]);
    }
    if (counts[MOTES_AGENT_WALKER] > 0) {
        motes_steer_walkers(ctx, crowd_of(ctx, counts[MOTES_AGENT_WALKER]));
    }
    if (counts[MOTES_AGENT_FLOCK] > 0) {
        motes_steer_birds(ctx, crowd_of(ctx, counts[MOTES_AGENT_FLOCK]));
    }
}
