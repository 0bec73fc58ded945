/* With many small emitters, waiting for memory would take longer than their steps. So a walk over
 * them asks for each in three stages, some way ahead. A stage reads what the one before fetched,
 * and nothing that a task writes, since another may be stepping that emitter. */
#ifndef MOTES_STEP_PREFETCH_H
#define MOTES_STEP_PREFETCH_H

#include "base/memory.h"
#include "step/context.h"

/* For a walk that does little with each emitter: the one to ask for when it is at `place`. */
static inline const motes_emitter_state *motes_emitter_ahead(const motes_context *ctx,
                                                             uint32_t place) {
    const uint32_t later = place + 4;
    return motes_emitter_at(ctx, later < motes_count_of(ctx, MOTES_EMITTERS) ? later : place);
}

static inline void motes_prefetch_span(const void *from, const void *to) {
    const size_t size = (size_t)((const char *)to - (const char *)from);
    for (size_t offset = 0; offset < size; offset += MOTES_CACHE_LINE) {
        motes_prefetch((const char *)from + offset);
    }
    motes_prefetch((const char *)to - 1);
}

/* What every step reads. */
static inline void motes_prefetch_emitter(const motes_emitter_state *emitter) {
    motes_prefetch_span(&emitter->first_child, &emitter->effect + 1);
    motes_prefetch_span(&emitter->last_dt, &emitter->pool.column[MOTES_C_COLOR]);
    motes_prefetch_span(&emitter->constants, &emitter->constants.free_region.max);
    motes_prefetch(&emitter->births);
}

/* What its births and collisions read as well, and its first tile's record. */
static inline void motes_prefetch_records(const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    motes_prefetch(pool->tiles);
    if (emitter->constants.collides && pool->live > 0) {
        const motes_ground_bounce *ground = &emitter->constants.ground_bounce;
        motes_prefetch_span(ground, &ground->free_region.min);
        motes_prefetch_span(&pool->column[MOTES_C_COLOR], &pool->uniform[MOTES_C_FORCE]);
    }
    if (emitter->births.count > 0) {
        const motes_emitter_def *def = &emitter->def;
        motes_prefetch_span(emitter, &def->rate);
        motes_prefetch_span(&def->parent, &def->radius + 1);
        motes_prefetch(&def->agent);
        motes_prefetch(&emitter->random_key);
        motes_prefetch(&pool->born_from_table_count);
        motes_prefetch_span(emitter->births.runs, emitter->births.runs + 1);
    }
}

/* The masks and expiries of a small pool, and the slots for its births. Flights fetch the rest. */
static inline void motes_prefetch_particles(const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    if (pool->tile_count != 1 || !(pool->has_recent_deaths || emitter->births.count > 0)) {
        return;
    }
    motes_prefetch_span(pool->dead, pool->killed);
    const float *expiry = pool->column[MOTES_C_EXPIRY];
    if (expiry && pool->tile_slots <= 2 * MOTES_BATCH) {
        motes_prefetch_span(expiry, expiry + pool->tile_slots);
    }
    const ptrdiff_t pitch = pool->column[1] - pool->column[0];
    for (ptrdiff_t c = 0; emitter->births.count > 0 && c < pool->column_count; c++) {
        const float *slot = pool->column[0] + c * pitch + emitter->births.first_place;
        motes_prefetch(slot);
        motes_prefetch_past(slot, MOTES_CACHE_LINE); /* births are written a group at a time */
    }
}

#endif
