#include "step/solve/members.h"

typedef struct closing {
    motes_pool *pool;
    const motes_kernels *kernels;
} closing;

static void close_gaps(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const closing *c = context;
    (void)task;
    for (uint32_t ordinal = (uint32_t)first; ordinal < end; ordinal++) {
        motes_pool_close_gaps(c->pool, c->kernels, motes_pool_tile_index(c->pool, ordinal));
    }
}

void motes_line_up_members(const motes_runner *runner, motes_pool *pool) {
    uint64_t effort = 0;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const motes_tile *tile = &pool->tiles[motes_pool_tile_index(pool, ordinal)];
        effort += tile->used > tile->live ? 2 * tile->used : 0;
    }
    motes_parallel_loop(runner, pool->span, effort, close_gaps, &(closing){pool, runner->kernels});
}
