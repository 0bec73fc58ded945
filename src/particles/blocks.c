#include "particles/blocks.h"

#include "particles/search.h"

static uint64_t listed_lanes(const motes_walk *w, const motes_pool *pool, uint32_t tile_index,
                             uint32_t word) {
    return w->presence ? motes_present_lanes(w->presence, tile_index, word)
                       : ~pool->dead[(size_t)tile_index * pool->tile_slots / 64 + word] &
                             motes_bits_below(pool->tiles[tile_index].used, word);
}

/* Returns those of a mask word's live lanes that the walk selects, and adds their count to
 * `kept`. */
static uint64_t select_lanes(motes_walk *w, uint64_t alive, uint32_t *kept) {
    for (; w->to_pass > 0 && alive; w->to_pass--) {
        alive &= alive - 1;
    }
    uint64_t wanted = w->end - w->row - *kept;
    if (motes_count_bits(alive) > wanted) {
        uint64_t excess = alive;
        for (uint64_t i = 0; i < wanted; i++) {
            excess &= excess - 1;
        }
        alive ^= excess;
    }
    *kept += motes_count_bits(alive);
    return alive;
}

/* Returns the first slot of the tile's first mask word that has a selected particle. */
static uint32_t pass_words(motes_walk *w, const motes_pool *pool, uint32_t tile_index) {
    uint32_t used = pool->tiles[tile_index].used, word = 0;
    for (; w->to_pass > 0 && word < motes_mask_words(used); word++) {
        uint32_t alive = motes_count_bits(listed_lanes(w, pool, tile_index, word));
        if (alive > w->to_pass) {
            break;
        }
        w->to_pass -= alive;
    }
    return word * 64;
}

void motes_walk_tile(motes_walk *w, motes_pool *pool, uint32_t tile_index) {
    const motes_tile *tile = &pool->tiles[tile_index];
    for (uint32_t done = pass_words(w, pool, tile_index); done < tile->used && w->row < w->end;
         done += MOTES_BATCH) {
        motes_block block = {.pool = pool,
                             .slot = (size_t)tile_index * pool->tile_slots + done,
                             .count =
                                 tile->used - done < MOTES_BATCH ? tile->used - done : MOTES_BATCH,
                             .row = w->row};
        if (!w->presence && tile->live == tile->used && w->to_pass == 0 &&
            w->end - w->row >= block.count) {
            block.kept = block.count;
        } else {
            for (uint32_t word = 0; word < motes_mask_words(block.count); word++) {
                uint64_t alive = listed_lanes(w, pool, tile_index, done / 64 + word);
                block.skipped[word] = ~select_lanes(w, alive, &block.kept);
            }
        }
        if (block.kept > 0) {
            w->visitor(w->context, &block);
        }
        w->row += block.kept;
    }
}

void motes_walk_pool(motes_walk *w, motes_pool *pool) {
    if (w->to_pass >= pool->live) {
        w->to_pass -= pool->live;
        return;
    }
    uint32_t ordinal = motes_pool_locate(pool, (uint32_t)w->to_pass);
    w->to_pass -= pool->before[motes_pool_tile_index(pool, ordinal)];
    for (; ordinal < pool->span && w->row < w->end; ordinal++) {
        motes_walk_tile(w, pool, motes_pool_tile_index(pool, ordinal));
    }
}

void motes_pool_visit(motes_pool *pool, uint64_t first, uint64_t end, motes_block_visitor *visitor,
                      void *context) {
    motes_walk_pool(&(motes_walk){first, first, end, visitor, context, NULL}, pool);
}

motes_rewind motes_block_rewind(const motes_block *block, float dt, float share) {
    const motes_pool *pool = block->pool;
    motes_rewind rewind = {
        .time_scale = motes_block_lanes(block, MOTES_C_TIME_SCALE), .dt = dt, .share = share};
    for (int axis = 0; axis < 3; axis++) {
        rewind.x[axis] = pool->column[MOTES_C_X + axis] + block->slot;
        rewind.v[axis] = pool->column[MOTES_C_V + axis] + block->slot;
        rewind.start[axis] = pool->column[MOTES_C_START + axis] + block->slot;
    }
    if (share > 0 && motes_block_tile(block)->keeps_starts) {
        rewind.start_kept = motes_block_bits(block, pool->start_kept);
        rewind.turned =
            motes_block_tile(block)->has_turned ? motes_block_bits(block, pool->turned) : NULL;
        rewind.share_left = pool->column[MOTES_C_TURN] + block->slot;
    }
    return rewind;
}
