#include "step/tile.h"

#include "step/deaths.h"
#include "step/emit/spawn.h"
#include "step/routes.h"

enum {
    /* Gaps are closed once they are one slot in this many: until then, stepping them is cheaper. */
    GAP_SHARE = 6,
    /* The same if fused flight makes them cost next to nothing, and for such a tile that takes
     * births. */
    FLYING_GAP_SHARE = 4,
    FLYING_TAIL_GAP_SHARE = 2
};

static bool has_gaps(const motes_tile *tile, uint32_t share) {
    return (tile->used - tile->live) * share > tile->used;
}

void motes_close_tail_gaps(const motes_plan *plan, motes_emitter_state *emitter) {
    motes_pool *pool = &emitter->pool;
    if (pool->span == 0 || motes_solver_has_moved(emitter)) {
        return;
    }
    const uint32_t tile_index = motes_pool_tile_index(pool, pool->span - 1);
    const motes_tile *tile = &pool->tiles[tile_index];
    const bool flies = emitter->constants.flies;
    if (tile->used - tile->live >= (flies ? MOTES_BATCH : MOTES_GROUP) &&
        has_gaps(tile, flies ? FLYING_TAIL_GAP_SHARE : GAP_SHARE)) {
        motes_pool_forget_starts(pool, tile_index);
        motes_pool_close_gaps(pool, plan->kernels, tile_index);
    }
}

/* A tile that takes births steps its newest particles from one run of them to the next. */
static void step_with_births(motes_span *span, uint32_t next_birth) {
    const motes_births *births = &span->emitter->births;
    const motes_pool *pool = &span->emitter->pool;
    uint32_t settled = births->runs[0].step + 1 < span->steps ? span->tile->used / 64 * 64 : 0,
             done = 0;
    motes_step_span(span, 0, settled, 0, span->steps);

    span->has_mixed_dts |= span->steps > 1;
    for (uint32_t r = 0; r < births->run_count && span->tile->used < pool->tile_slots; r++) {
        const motes_birth_run *run = &births->runs[r];
        if (next_birth >= run->count) {
            next_birth -= (uint32_t)run->count;
            continue;
        }
        motes_step_span(span, settled, span->tile->used - settled, done, run->step + 1);
        done = run->step + 1;
        motes_spawning spawning = {
            .plan = span->plan, .emitter = span->emitter, .run = run, .drawn = done == span->steps};
        motes_spawn(&spawning, span->tile_index, next_birth);
        span->non_finite += spawning.non_finite;
        span->has_new_radii = span->constants->resizes && span->constants->collides;
        next_birth = 0;
    }
    motes_step_span(span, settled, span->tile->used - settled, done, span->steps);
}

static void forget_last_step(const motes_emitter_state *emitter, uint32_t tile_index) {
    const motes_pool *pool = &emitter->pool;
    size_t word = (size_t)tile_index * pool->tile_slots / 64;
    if (pool->tiles[tile_index].has_recent_deaths) {
        pool->tiles[tile_index].has_recent_deaths = false;
        memcpy(pool->dead_before + word, pool->dead + word, pool->tile_slots / 8);
    }
    if (emitter->event_mask) {
        memset(pool->impacted + word, 0, pool->tile_slots / 8);
    }
}

bool motes_tile_takes_births(const motes_emitter_state *emitter, uint32_t ordinal) {
    const motes_pool *pool = &emitter->pool;
    const uint32_t used = pool->tiles[motes_pool_tile_index(pool, ordinal)].used;
    return emitter->births.count > 0 && used < pool->tile_slots &&
           ordinal * pool->tile_slots + used >= emitter->births.first_place;
}

uint64_t motes_step_tile(const motes_leg *leg, motes_emitter_state *emitter, uint32_t ordinal) {
    const motes_plan *plan = leg->plan;
    const uint32_t steps = leg->steps;
    if (emitter->idle) {
        return 0;
    }
    motes_pool *pool = &emitter->pool;
    uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
    motes_tile *tile = &pool->tiles[tile_index];
    motes_pool_forget_starts(pool, tile_index);
    uint32_t end_place = ordinal * pool->tile_slots + tile->used;
    const bool takes_births = motes_tile_takes_births(emitter, ordinal);
    const bool expects_deaths = tile->has_recent_deaths && tile->next_expiry != UINT64_MAX;
    const bool has_uncounted_deaths = emitter->effect && tile->lead > 0;
    if (!takes_births && !has_uncounted_deaths && tile->sprinted == 0 &&
        has_gaps(tile, emitter->constants.flies ? FLYING_GAP_SHARE : GAP_SHARE)) {
        motes_pool_close_gaps(pool, plan->kernels, tile_index);
    }
    forget_last_step(emitter, tile_index);
    if (emitter->constants.dt == 0) {
        tile->has_mixed_dts = true;
        return 0;
    }
    motes_span span = {.plan = plan,
                       .emitter = emitter,
                       .constants = leg->constants,
                       .tile = tile,
                       .tile_index = tile_index,
                       .base = (size_t)tile_index * pool->tile_slots,
                       .steps = steps,
                       .next = leg->next,
                       .wanted = leg->wanted,
                       .sprint = leg->sprint,
                       .skips_paths = leg->skips_paths,
                       .expects_deaths = expects_deaths,
                       .has_mixed_dts =
                           tile->has_mixed_dts || emitter->last_dt != emitter->constants.dt};
    tile->has_mixed_dts = false;
    if (takes_births) {
        step_with_births(&span, end_place - emitter->births.first_place);
    } else {
        motes_step_span(&span, 0, tile->used, 0, steps);
    }
    motes_expire_tile(plan, emitter, tile_index, steps);
    return span.non_finite;
}
