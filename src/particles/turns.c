#include "particles/turns.h"

void motes_keep_turns(motes_pool *pool, const motes_turns *turns, size_t first,
                      const uint16_t *offsets) {
    if (!motes_any_lane(turns->lanes)) {
        return;
    }
    pool->tiles[(uint32_t)first / pool->tile_slots].has_turned = true;
    uint64_t *const turned = pool->turned;
    float *const share_left = pool->column[MOTES_C_TURN];
    MOTES_FOR_LANES(i, turns->lanes[word]) {
        const size_t slot = first + (offsets ? offsets[i] : i);
        motes_set_bit(turned, slot);
        share_left[slot] = turns->share_left[i];
    }
}

static motes_vec3 last_leg(const motes_pool *pool, size_t slot, float dt) {
    const float share = pool->column[MOTES_C_TURN][slot];
    if (share < 0) {
        return VEC3_AT(pool->column + MOTES_C_LAST_LEG, slot);
    }
    const motes_vec3 travel = vec3_scale(VEC3_AT(pool->column + MOTES_C_V, slot),
                                         dt * motes_pool_value(pool, MOTES_C_TIME_SCALE, slot));
    return vec3_scale(travel, share);
}

void motes_pin_turn(motes_pool *pool, size_t slot, float dt) {
    float *share = &pool->column[MOTES_C_TURN][slot];
    if (*share > 0 && pool->column[MOTES_C_LAST_LEG]) {
        VEC3_PUT(pool->column + MOTES_C_LAST_LEG, slot, last_leg(pool, slot, dt));
        *share = -*share;
    } else if (*share > 0) {
        pool->turned[slot / 64] &= ~((uint64_t)1 << slot % 64);
    }
}

motes_vec3 motes_turn_point(const motes_pool *pool, size_t slot, float dt) {
    return vec3_sub(VEC3_AT(pool->column + MOTES_C_X, slot), last_leg(pool, slot, dt));
}
