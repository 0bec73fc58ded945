#include "world/tile_step.h"

#include "world/deaths.h"
#include "world/span_step.h"
#include "world/spawn.h"
#include "world/state.h"

enum {
    /* Gaps are closed once they are this share of a tile: until then, stepping them is cheaper. */
    GAP_SHARE = 6,
    /* The same for a tile that takes births, if its particles glide and so cost next to nothing. */
    GLIDING_GAP_SHARE = 2
};

static bool has_gaps(const motes_tile *tile, uint32_t share) {
    return (tile->used - tile->live) * share > tile->used;
}

void motes_close_tail_gaps(const motes_world *world, motes_source *source) {
    motes_pool *pool = &source->pool;
    if (pool->span == 0 || source->solved) {
        return;
    }
    const uint32_t tile_index = motes_pool_tile_index(pool, pool->span - 1);
    const motes_tile *tile = &pool->tiles[tile_index];
    const bool glides = source->dynamics.glides;
    if (tile->used - tile->live >= (glides ? MOTES_BATCH : MOTES_GROUP) &&
        has_gaps(tile, glides ? GLIDING_GAP_SHARE : GAP_SHARE)) {
        motes_pool_clear_bent(pool, tile_index);
        motes_pool_close_gaps(pool, world->kernels, tile_index);
    }
}

/* A tile that takes births steps its newest particles from one run of them to the next. */
static void step_with_births(motes_span *span, uint32_t next_birth) {
    const motes_births *births = &span->source->births;
    const motes_pool *pool = &span->source->pool;
    uint32_t settled = births->runs[0].step + 1 < span->steps ? span->tile->used / 64 * 64 : 0,
             done = 0;
    motes_step_span(span, 0, settled, 0, span->steps);

    span->uneven |= span->steps > 1;
    for (uint32_t r = 0; r < births->run_count && span->tile->used < pool->tile_slots; r++) {
        const motes_birth_run *run = &births->runs[r];
        if (next_birth >= run->count) {
            next_birth -= (uint32_t)run->count;
            continue;
        }
        motes_step_span(span, settled, span->tile->used - settled, done, run->step + 1);
        done = run->step + 1;
        motes_spawning spawning = {span->world, span->source,        run, NULL,
                                   false,       done == span->steps, 0};
        motes_spawn(&spawning, span->tile_index, next_birth);
        span->non_finite += spawning.non_finite;
        next_birth = 0;
    }
    motes_step_span(span, settled, span->tile->used - settled, done, span->steps);
}

static void forget_last_step(const motes_source *source, uint32_t tile_index) {
    const motes_pool *pool = &source->pool;
    size_t word = (size_t)tile_index * pool->tile_slots / 64;
    if (pool->tiles[tile_index].has_departed) {
        pool->tiles[tile_index].has_departed = false;
        memcpy(pool->mourned + word, pool->dead + word, pool->tile_slots / 8);
    }
    if (source->watched) {
        memset(pool->struck + word, 0, pool->tile_slots / 8);
    }
}

uint64_t motes_step_tile(const motes_world *world, motes_source *source, uint32_t ordinal,
                         uint32_t steps, const float *next) {
    if (source->idle) {
        return 0;
    }
    motes_pool *pool = &source->pool;
    uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
    motes_tile *tile = &pool->tiles[tile_index];
    motes_pool_clear_bent(pool, tile_index);
    uint32_t end_place = ordinal * pool->tile_slots + tile->used;
    bool takes_births = source->births.count > 0 && end_place >= source->births.first_place &&
                        tile->used < pool->tile_slots;
    const bool expects_deaths = tile->has_departed && tile->next_expiry != UINT64_MAX;
    if (!takes_births && has_gaps(tile, GAP_SHARE)) {
        motes_pool_close_gaps(pool, world->kernels, tile_index);
    }
    forget_last_step(source, tile_index);
    if (source->dynamics.length == 0) {
        tile->uneven = true;
        return 0;
    }
    motes_span span = {.world = world,
                       .source = source,
                       .tile = tile,
                       .tile_index = tile_index,
                       .base = (size_t)tile_index * pool->tile_slots,
                       .steps = steps,
                       .next = next,
                       .expects_deaths = expects_deaths,
                       .uneven = tile->uneven || source->last_length != source->dynamics.length};
    tile->uneven = false;
    if (takes_births) {
        step_with_births(&span, end_place - source->births.first_place);
    } else {
        motes_step_span(&span, 0, tile->used, 0, steps);
    }
    motes_retire(world, source, tile_index, steps);
    return span.non_finite;
}
