#include "step/agents/transfer.h"

#include "objects/agent.h"
#include "particles/progress.h"

enum {
    EFFORT = 8
};

typedef struct transfer_job {
    motes_transfer transfer;
    motes_block_visitor *visitor;
} transfer_job;

/* A task takes whole tiles, since kernels write whole vectors. */
static void transfer_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    transfer_job *job = context;
    (void)task;
    motes_pool *pool = &job->transfer.emitter->pool;
    const uint32_t last =
        end < pool->span ? pool->before[motes_pool_tile_index(pool, (uint32_t)end)] : pool->live;
    motes_pool_visit(pool, pool->before[motes_pool_tile_index(pool, (uint32_t)first)], last,
                     job->visitor, &job->transfer);
}

uint64_t motes_transfer_agents(const motes_context *ctx, const motes_crowd *crowd,
                               motes_agent_type type, motes_block_visitor *visitor) {
    uint64_t total = 0;
    transfer_job job = {{.ctx = ctx, .crowd = crowd, .total = &total}, visitor};
    for (motes_transfer *t = &job.transfer; t->place < motes_count_of(ctx, MOTES_EMITTERS);
         t->place++) {
        t->emitter = motes_emitter_at(ctx, t->place);
        if (t->emitter->def.agent.type == (uint32_t)type) {
            const uint32_t count = t->emitter->pool.live;
            motes_parallel_loop(&ctx->runner, count > 0 ? t->emitter->pool.span : 0,
                                (uint64_t)count * EFFORT, transfer_range, &job);
            t->first_row += count;
        }
    }
    return total;
}

void motes_take_next_waypoint(const motes_emitter_state *emitter, size_t slot) {
    float *const *column = emitter->pool.column;
    uint64_t next = (uint64_t)motes_word_at(column[MOTES_C_WAYPOINT], slot) + 1;
    next = next < emitter->route->point_count ? next : 0;
    motes_set_word(column[MOTES_C_WAYPOINT], slot, (uint32_t)next);
    VEC3_PUT(column + MOTES_C_GOAL, slot,
             motes_within_limits(vec3_add(emitter->def.agent.goal, emitter->route->points[next])));
    motes_set_out(&emitter->pool, slot);
}

MOTES_FORCE_KERNELS(field, vector_grid);

void motes_sample_flow(const motes_transfer *t, const motes_block *block,
                       float flow[3][MOTES_BATCH]) {
    motes_force_field field = {.position = t->emitter->def.agent.goal,
                               .strength = 1,
                               .grid = motes_vector_grid_of(t->emitter->route)};
    motes_state state = motes_pool_state(&t->emitter->pool, block->slot);
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(flow[axis], 0, block->count);
    }
    motes_vector_grid_kernels[t->ctx->kernels->isa](&field, &state, block->count,
                                                    (float *[3]){flow[0], flow[1], flow[2]});
}
