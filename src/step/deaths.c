#include "step/deaths.h"

void motes_mark_killed(motes_pool *pool, size_t slot, bool in_last_step) {
    motes_tile *tile = &pool->tiles[(uint32_t)slot / pool->tile_slots];
    motes_set_bit(pool->dead, slot);
    tile->live--;
    if (!in_last_step) {
        motes_set_bit(pool->dead_before, slot);
        return;
    }
    motes_set_bit(pool->killed, slot);
    tile->has_recent_deaths = true;
}

void motes_note_kill(motes_emitter_state *emitter, size_t slot, motes_batch *batch, uint32_t lane,
                     bool in_last_step) {
    motes_mark_killed(&emitter->pool, slot, in_last_step);
    if (in_last_step) {
        VEC3_PUT(batch->state.v, lane,
                 VEC3_AT(batch->kills.velocity, motes_batch_place(batch, lane)));
    }
}

void motes_expire_tile(const motes_plan *plan, motes_emitter_state *emitter, uint32_t tile_index,
                       uint32_t steps) {
    motes_pool *pool = &emitter->pool;
    motes_tile *tile = &pool->tiles[tile_index];
    const motes_step_clock *clock = &emitter->emission.clock;
    bool own_time_scale = pool->column[MOTES_C_TIME_SCALE] != NULL;
    if (tile->next_expiry == UINT64_MAX && !own_time_scale) {
        return;
    }
    uint64_t now = motes_clock_ticks(clock, plan->step + steps);
    if (now < tile->next_expiry && !own_time_scale) {
        return;
    }
    size_t base = (size_t)tile_index * pool->tile_slots;
    uint64_t since = motes_clock_ticks(clock, plan->step);
    uint32_t live = tile->live;
    tile->next_expiry =
        since + plan->kernels->expire(pool->column[MOTES_C_EXPIRY] + base, tile->used,
                                      (uint32_t)since, (uint32_t)(now - since),
                                      pool->dead + base / 64);
    motes_pool_recount(pool, tile_index);
    tile->has_recent_deaths |= tile->live < live;
}
