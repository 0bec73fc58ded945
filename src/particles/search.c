#include "particles/search.h"

uint32_t motes_pool_locate(const motes_pool *pool, uint32_t place) {
    uint32_t low = 0, high = pool->span;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (pool->before[motes_pool_tile_index(pool, middle)] <= place) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool find_in_tile(const motes_pool *pool, uint32_t tile_index, uint64_t id, size_t *slot) {
    size_t low = motes_pool_first_slot(pool, tile_index), high = low + pool->tiles[tile_index].used;
    /* Ids rise by at least 1, and often by just that. */
    const uint64_t farthest = id - motes_pool_id(pool, low);
    if (farthest < high - low) {
        high = low + (size_t)farthest + 1;
        low = motes_pool_id(pool, high - 1) == id ? high - 1 : low;
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (motes_pool_id(pool, middle) <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    *slot = low;
    return motes_pool_id(pool, low) == id && !motes_bit(pool->dead, low);
}

bool motes_pool_find(const motes_pool *pool, uint64_t id, size_t *slot) {
    uint32_t low = 0, high = pool->span, found = UINT32_MAX;
    /* Guess first, since each probe of a search would miss the cache. The guess is right if the ids
     * count up by 1. */
    if (high > 2 && pool->tiles[pool->head].used > 0) {
        const uint64_t guess =
            (id - motes_pool_id(pool, motes_pool_first_slot(pool, pool->head))) / pool->tile_slots;
        const uint32_t tile_index = motes_pool_tile_index(pool, guess < high ? (uint32_t)guess : 0);
        if (pool->tiles[tile_index].used > 0 && find_in_tile(pool, tile_index, id, slot)) {
            return true;
        }
    }
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        uint32_t ordinal = middle;
        if (pool->tiles[motes_pool_tile_index(pool, middle)].used == 0) {
            /* It has no id to compare, so take the next that has. */
            const uint32_t before = pool->before[motes_pool_tile_index(pool, middle)];
            ordinal = before < pool->live ? motes_pool_locate(pool, before) : high;
        }
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        if (ordinal < high && motes_pool_id(pool, motes_pool_first_slot(pool, tile_index)) <= id) {
            found = tile_index;
            low = ordinal + 1;
        } else {
            high = middle;
        }
    }
    return found != UINT32_MAX && find_in_tile(pool, found, id, slot);
}

uint32_t motes_pool_lower_bound(const motes_pool *pool, uint64_t id) {
    uint32_t low = 0, high = pool->span; /* no tile from `high` on has a lower id */
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        uint32_t ordinal = middle;
        while (ordinal < high && pool->tiles[motes_pool_tile_index(pool, ordinal)].used == 0) {
            ordinal++;
        }
        const size_t base = motes_pool_first_slot(pool, motes_pool_tile_index(pool, ordinal));
        if (ordinal < high && motes_pool_id(pool, base) < id) {
            low = ordinal + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) {
        return 0;
    }
    const uint32_t tile_index = motes_pool_tile_index(pool, low - 1);
    const size_t base = motes_pool_first_slot(pool, tile_index);
    uint32_t last = 0; /* of those that are known to be lower */
    for (uint32_t left = pool->tiles[tile_index].used; left > 1; left -= left / 2) {
        last += motes_pool_id(pool, base + last + left / 2) < id ? left / 2 : 0;
    }
    return (low - 1) * pool->tile_slots + last + 1;
}
