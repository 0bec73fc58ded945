/* The hash of a world's ids, positions and velocities. It is a sum over the particles, so it does
 * not depend on how they are shared among threads. */
#include "world/particles/selection.h"
#include "world/state.h"

typedef struct hashing {
    motes_selection selection;
    uint64_t sums[MOTES_MAX_TASKS];
} hashing;

typedef struct partial_sum {
    const motes_kernels *kernels;
    uint64_t sum;
} partial_sum;

static void hash_block(void *context, const motes_block *block) {
    static const int hashed[8] = {MOTES_C_ID,    MOTES_C_ID + 1, MOTES_C_X,     MOTES_C_X + 1,
                                  MOTES_C_X + 2, MOTES_C_V,      MOTES_C_V + 1, MOTES_C_V + 2};
    partial_sum *part = context;
    const float *columns[8];
    for (int c = 0; c < 8; c++) {
        columns[c] = block->pool->column[hashed[c]] + block->slot;
    }
    part->sum += part->kernels->hash(columns, block->count, block->skipped);
}

static void hash_rows(void *context, uint64_t first, uint64_t end, uint32_t task) {
    hashing *whole = context;
    partial_sum part = {whole->selection.world->context.kernels, 0};
    motes_visit(&whole->selection, first, end, hash_block, &part);
    whole->sums[task] = part.sum;
}

uint64_t motes_world_hash(const motes_world *world) {
    if (!world) {
        return 0;
    }
    hashing whole;
    whole.selection = (motes_selection){.world = world};
    uint64_t rows = motes_particle_count(&world->context), total = 0;
    uint32_t tasks = motes_parallel_loop(&world->context.runner, rows, 2 * rows, hash_rows, &whole);
    for (uint32_t task = 0; task < tasks; task++) {
        total += whole.sums[task];
    }
    return total;
}
