#include "particles/presence.h"

/* Whether the particle's birth or expiry, as `component` says, comes after the moment. */
static bool is_later(const motes_presence *p, int component, size_t slot) {
    const motes_pool *pool = p->pool;
    const int32_t ago = (int32_t)(p->now - motes_pool_word(pool, component, slot));
    /* A scaled age grows by whole ticks, and its fraction is carried. */
    const float carry =
        component == MOTES_C_BIRTH ? motes_pool_value(pool, MOTES_C_AGE_CARRY, slot) : 0;
    return (float)ago + carry + 0.5f < p->ticks_back * motes_last_scale(pool, slot);
}

static float age_in_steps(const motes_presence *p, size_t slot) {
    const float scale = motes_last_scale(p->pool, slot);
    const float age = (float)(p->now - motes_pool_word(p->pool, MOTES_C_BIRTH, slot)),
                step = (float)p->last_ticks * scale;
    /* A scaled age lags by up to a tick, which must not make a newborn of an older particle. */
    return scale != 1 && age > 0 && age + 1 >= step ? 1 : age / step;
}

bool motes_is_newborn(const motes_presence *p, size_t slot) {
    const motes_pool *pool = p->pool;
    if (!pool->column[MOTES_C_BIRTH] || p->last_ticks == 0) {
        return false;
    }
    /* A quickened age is rounded to a tick, and may be rounded up. */
    const float scale = motes_last_scale(pool, slot);
    const float most = scale > 1 ? (float)p->last_ticks * scale + 1 : (float)p->last_ticks;
    return (float)(p->now - motes_word_at(pool->column[MOTES_C_BIRTH], slot)) <= most;
}

motes_range motes_path_moments(const motes_presence *p, size_t slot) {
    const motes_pool *pool = p->pool;
    return (motes_range){motes_is_newborn(p, slot) ? motes_max(1 - age_in_steps(p, slot), 0) : 0,
                         motes_bit(pool->killed, slot) ? pool->column[MOTES_C_KILL_MOMENT][slot]
                                                       : 1};
}

static bool outlived_moment(const motes_presence *p, size_t slot) {
    const motes_pool *pool = p->pool;
    if (motes_bit(pool->killed, slot) && !p->keeps_unborn &&
        !(pool->column[MOTES_C_KILL_MOMENT][slot] > p->moment)) {
        return false;
    }
    return motes_pool_word(pool, MOTES_C_EXPIRY, slot) == MOTES_NEVER ||
           is_later(p, MOTES_C_EXPIRY, slot);
}

static bool has_unborn(const motes_presence *p, size_t last_slot) {
    return !p->keeps_unborn && motes_is_newborn(p, last_slot);
}

uint64_t motes_present_lanes(const motes_presence *p, uint32_t tile_index, uint32_t word) {
    const motes_pool *pool = p->pool;
    const motes_tile *tile = &pool->tiles[tile_index];
    const size_t base = (size_t)tile_index * pool->tile_slots, first = base + (size_t)word * 64;
    const uint64_t used = motes_bits_below(tile->used, word), dead = pool->dead[first / 64];
    uint64_t present = ~dead & used;
    for (uint64_t bits = pool->has_recent_deaths ? dead & ~pool->dead_before[first / 64] : 0;
         bits;) {
        const uint32_t lane = motes_take_bit(&bits);
        present |= (uint64_t)outlived_moment(p, first + lane) << lane;
    }
    const size_t end = first + 64 < base + tile->used ? first + 64 : base + tile->used;
    for (uint64_t bits = has_unborn(p, end - 1) ? present : 0; bits;) {
        const uint32_t lane = motes_take_bit(&bits);
        present ^= (uint64_t)is_later(p, MOTES_C_BIRTH, first + lane) << lane;
    }
    return present;
}

uint32_t motes_present_count(const motes_presence *p, uint32_t tile_index) {
    const motes_pool *pool = p->pool;
    const motes_tile *tile = &pool->tiles[tile_index];
    const size_t end = (size_t)tile_index * pool->tile_slots + tile->used;
    if (tile->used == 0 || (!tile->has_recent_deaths && !has_unborn(p, end - 1))) {
        return tile->live;
    }
    uint32_t count = 0;
    for (uint32_t word = 0; word < motes_mask_words(tile->used); word++) {
        count += motes_count_bits(motes_present_lanes(p, tile_index, word));
    }
    return count;
}
