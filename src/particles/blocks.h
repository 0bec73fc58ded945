/* Walking the particles of a pool in order of id, a block at a time. */
#ifndef MOTES_PARTICLES_BLOCKS_H
#define MOTES_PARTICLES_BLOCKS_H

#include "particles/presence.h"

/* Up to a batch of neighbouring slots in one tile. */
typedef struct motes_block {
    motes_pool *pool;
    size_t slot;
    uint32_t count;                      /* of slots */
    uint32_t kept;                       /* selected particles among them */
    uint64_t row;                        /* the first one's place in the caller's columns */
    uint64_t skipped[MOTES_BATCH_WORDS]; /* the slots that are dead or not selected */
} motes_block;

typedef void motes_block_visitor(void *context, const motes_block *block);

/* A walk that may go on from one pool to the next. It ends when `row` reaches `end`. */
typedef struct motes_walk {
    uint64_t to_pass; /* live particles before the first selected one */
    uint64_t row, end;
    motes_block_visitor *visitor;
    void *context;
    const motes_presence *presence; /* null to walk those that are alive now */
} motes_walk;

/* A read takes a little of many columns in turn, which the CPU's own prefetcher follows badly. */
static inline void motes_block_prefetch(const motes_block *block, int component) {
    const motes_pool *pool = block->pool;
    const float *column = pool->column[component];
    size_t ahead = block->slot + (size_t)2 * MOTES_BATCH;
    if (column && block->count == MOTES_BATCH && ahead + MOTES_BATCH <= motes_pool_slots(pool)) {
        for (size_t i = 0; i < MOTES_BATCH; i += MOTES_GROUP) {
            motes_prefetch(column + ahead + i);
        }
    }
}

/* One component of the block. It also prefetches that of a later block. */
static inline motes_lanes motes_block_lanes(const motes_block *block, int component) {
    motes_block_prefetch(block, component);
    return motes_pool_lanes(block->pool, component, block->slot);
}

static inline motes_tile *motes_block_tile(const motes_block *block) {
    const motes_pool *pool = block->pool;
    return &pool->tiles[(uint32_t)block->slot / pool->tile_slots];
}

/* The block's part of one of the pool's masks, with its first slot at bit 0. A block of several
 * slots begins on a mask word, but a single slot may lie anywhere. */
static inline const uint64_t *motes_block_bits(const motes_block *block, const uint64_t *mask) {
    static const uint64_t lone_bits[2] = {0, 1};
    return block->count == 1 ? &lone_bits[motes_bit(mask, block->slot)] : mask + block->slot / 64;
}

/* Visits the living particles from place `first` up to `end`. A block's row is its place. */
void motes_pool_visit(motes_pool *pool, uint64_t first, uint64_t end, motes_block_visitor *visitor,
                      void *context);

/* Continues the walk through a whole pool. The walk must have no `presence`. */
void motes_walk_pool(motes_walk *w, motes_pool *pool);

/* Continues the walk through one tile. */
void motes_walk_tile(motes_walk *w, motes_pool *pool, uint32_t tile_index);

/* The arguments with which the `rewind` kernel finds where each slot was, `share` of a step ago. */
motes_rewind motes_block_rewind(const motes_block *block, float dt, float share);

#endif
