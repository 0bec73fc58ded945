#include "world/deaths.h"

#include "world/state.h"

void motes_note_kill(motes_source *source, size_t slot, motes_batch *batch, uint32_t lane,
                     bool in_last_step) {
    motes_pool *pool = &source->pool;
    motes_tile *tile = &pool->tiles[(uint32_t)slot / pool->tile_slots];
    motes_set_bit(pool->dead, slot);
    tile->live--;
    if (!in_last_step) {
        motes_set_bit(pool->mourned, slot);
        return;
    }
    const motes_kill *kill = &batch->kills[lane];
    motes_set_bit(pool->killed, slot);
    tile->has_departed = true;
    pool->column[MOTES_C_KILL_MOMENT][slot] = kill->moment;
    VEC3_PUT(batch->state.v, lane, kill->velocity);
    if (batch->impacts) {
        pool->impacts[slot].last_rebound = kill->rebound;
        pool->impacts[slot].carried = kill->carried;
    }
}

void motes_retire(const motes_world *world, motes_source *source, uint32_t tile_index,
                  uint32_t steps) {
    motes_pool *pool = &source->pool;
    motes_tile *tile = &pool->tiles[tile_index];
    const motes_step_clock *clock = &source->emission.clock;
    bool own_pace = pool->column[MOTES_C_TIME_SCALE] != NULL;
    if (tile->next_expiry == UINT64_MAX && !own_pace) {
        return;
    }
    uint64_t now = motes_clock_ticks(clock, world->steps + steps);
    if (now < tile->next_expiry && !own_pace) {
        return;
    }
    size_t base = (size_t)tile_index * pool->tile_slots;
    uint64_t since = motes_clock_ticks(clock, world->steps);
    uint32_t live = tile->live;
    tile->next_expiry =
        since + world->kernels->expire(pool->column[MOTES_C_EXPIRY] + base, tile->used,
                                       (uint32_t)since, (uint32_t)(now - since),
                                       pool->dead + base / 64);
    motes_pool_recount(pool, tile_index);
    tile->has_departed |= tile->live < live;
}
