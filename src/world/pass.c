#include "world/pass.h"

#include "platform/memory.h"
#include "world/animation.h"
#include "world/bodies.h"
#include "world/capacity.h"
#include "world/links.h"
#include "world/news.h"
#include "world/offspring.h"
#include "world/state.h"
#include "world/steer.h"
#include "world/tasks.h"
#include "world/tile_step.h"

typedef struct pass {
    motes_world *world;
    uint32_t steps, tiles;
    uint32_t stride; /* from a tile to the next: 1, or -1 by wrapping round */
    uint64_t non_finite[MOTES_MAX_TASKS];
} pass;

static void prepare_child(motes_world *world, motes_source *child) {
    motes_source *parent = child->parent;
    parent->watched |= parent->idle ? 0 : child->def.triggers | MOTES_WATCH_TRAILS;
    /* A parent from a snapshot of version 1 may lack these. */
    uint64_t has = parent->pool.components | (parent->pool.impacts ? MOTES_WITH_IMPACTS : 0);
    if (motes_parent_components(&child->def) & ~has &&
        motes_provide(world, parent, &parent->def, parent->capacity,
                      motes_parent_components(&child->def)) != MOTES_OK) {
        world->shortage = MOTES_ERROR_MEMORY;
    }
    motes_pool_make_room(&child->pool, world->kernels, (uint32_t)motes_spare_room(child));
}

/* Brings each emitter's constants up to date. Returns how many steps one pass may take. */
static uint32_t prepare(motes_world *world, uint64_t steps) {
    float longest = 0;
    bool watched = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->dynamics.revision != world->revision) {
            motes_source_derive(world, source);
        }
        source->watched = world->prewarming > 0 ? 0 : source->def.events;
        if (source->parent && !source->idle) {
            prepare_child(world, source);
        }
        watched = watched || source->watched || (source->parent && !source->idle);
        longest = source->dynamics.length > longest ? source->dynamics.length : longest;
    }
    bool long_steps =
        longest * MOTES_MAX_FUSED * MOTES_TICKS_PER_SECOND > (float)MOTES_MAX_PASS_TICKS;
    if (world->solver) {
        motes_grow_for_births(world);
    }
    MOTES_END_LAP(world, PLANNING);
    /* Agents choose first, since the solver replaces the velocities of its bodies. */
    bool steers = motes_steer(world);
    MOTES_END_LAP(world, STEERING);
    bool singly = motes_solve_bodies(world) || steers || long_steps || watched ||
                  motes_animation_under_way(world);
    MOTES_END_LAP(world, SOLVER);
    return singly ? 1 : (uint32_t)(steps < MOTES_MAX_FUSED ? steps : MOTES_MAX_FUSED);
}

static uint32_t emitter_with_tile(const motes_world *world, uint64_t tile) {
    uint32_t low = 0, high = motes_count_of(world, MOTES_EMITTERS);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (motes_source_at(world, middle)->first_tile <= tile) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *first_x(const motes_source *source, uint32_t ordinal) {
    const motes_pool *pool = &source->pool;
    return pool->column[MOTES_C_X] +
           (size_t)motes_pool_tile_index(pool, ordinal) * pool->tile_slots;
}

static void prefetch_span(const void *from, const void *to) {
    for (const char *line = from; line < (const char *)to; line += MOTES_CACHE_LINE) {
        motes_prefetch(line);
    }
}

/* With many small emitters, waiting for their records would take longer than their steps. */
static void prefetch_source(const motes_source *source) {
    prefetch_span(&source->watched, &source->pool.column[MOTES_C_COLOR]);
    prefetch_span(&source->dynamics, source->dynamics.fence.planes);
    motes_prefetch(&source->births);
}

/* The emitter that the pass reaches `places` after `e`, or that one again near the end. */
static const motes_source *source_after(const pass *whole, uint32_t e, uint32_t places) {
    uint32_t later = e + places * whole->stride;
    return motes_source_at(whole->world,
                           later < motes_count_of(whole->world, MOTES_EMITTERS) ? later : e);
}

static void step_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    pass *whole = context;
    const uint32_t stride = whole->stride;
    uint32_t tile = stride == 1 ? (uint32_t)first : whole->tiles - 1 - (uint32_t)first;
    uint64_t non_finite = 0;
    for (uint32_t e = emitter_with_tile(whole->world, tile); first < end; e += stride) {
        motes_source *source = motes_source_at(whole->world, e);
        const motes_source *following = source_after(whole, e, 1);
        motes_prefetch(following->pool.tiles);
        prefetch_source(source_after(whole, e, 2));
        uint32_t entry = stride == 1 || following->pool.span == 0 ? 0 : following->pool.span - 1;
        for (; first < end && tile - source->first_tile < source->pool.span;
             first++, tile += stride) {
            uint32_t ordinal = tile - source->first_tile;
            const float *next = ordinal + stride < source->pool.span
                                    ? first_x(source, ordinal + stride)
                                    : first_x(following, entry);
            non_finite += motes_step_tile(whole->world, source, ordinal, whole->steps, next);
        }
    }
    whole->non_finite[task] = non_finite;
}

static void hold_age(float *birth, size_t slot, uint32_t now) {
    if (now - motes_word_at(birth, slot) > MOTES_MAX_AGE) {
        motes_set_word(birth, slot, now - MOTES_MAX_AGE);
    }
}

/* Ages stop at their limit. Every few hours, this keeps the oldest from wrapping round to 0. */
static void hold_ages(motes_source *source, uint64_t step) {
    uint64_t now = motes_clock_ticks(&source->emission.clock, step);
    if (now - source->swept_ticks < MOTES_MAX_AGE / 2) {
        return;
    }
    source->swept_ticks = now;
    motes_pool *pool = &source->pool;
    hold_age(pool->uniform, MOTES_C_BIRTH, (uint32_t)now);
    for (uint32_t ordinal = 0; pool->column[MOTES_C_BIRTH] && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal);
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
            hold_age(pool->column[MOTES_C_BIRTH], tile_index * pool->tile_slots + i, (uint32_t)now);
        }
    }
}

/* After a pass of `steps` steps has been counted. */
static void settle(const motes_world *world, motes_source *source, uint32_t steps,
                   bool overflowed) {
    motes_pool *pool = &source->pool;
    const motes_step_clock *clock = &source->emission.clock;
    source->last_length = source->dynamics.length;
    if (pool->column[MOTES_C_BIRTH] || pool->column[MOTES_C_EXPIRY]) {
        source->last_ticks = (uint32_t)(motes_clock_ticks(clock, world->steps) -
                                        motes_clock_ticks(clock, world->steps - 1));
    }
    /* A head tile that the departed have kept is freed a pass later. */
    bool mortal = pool->column[MOTES_C_EXPIRY] || source->dynamics.catches;
    if (mortal || pool->has_departed || source->births.count > 0 || overflowed) {
        motes_pool_settle(pool);
    }
    pool->has_departed = mortal;
    if (world->steps % MOTES_MAX_FUSED < steps || source->last_length > 1) {
        hold_ages(source, world->steps);
    }
}

uint32_t motes_run_pass(motes_world *world, uint64_t steps) {
    pass whole;
    whole.world = world;
    uint64_t world_room, lost_before = world->non_finite;
    MOTES_END_LAP(world, OUTSIDE);
    uint32_t most_steps = prepare(world, steps);
    whole.steps = motes_plan_births(world, most_steps, &world_room);

    uint32_t tiles = 0;
    uint64_t effort = 0;
    bool watched = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        watched = watched || source->watched;
        source->first_tile = tiles;
        tiles += source->pool.span;
        uint64_t thirds = source->dynamics.glides ? 2 + whole.steps : 8 * whole.steps;
        effort += source->pool.live * thirds / 3 + (uint64_t)source->births.count * 16;
    }
    /* Each pass starts where the last one ended, with tiles that are still in the cache. */
    world->walks_back = !world->walks_back;
    whole.stride = world->walks_back ? UINT32_MAX : 1;
    whole.tiles = tiles;
    MOTES_END_LAP(world, PLANNING);
    uint32_t tasks = motes_share_out(world, tiles, effort, step_tiles, &whole);
    MOTES_END_LAP(world, PARTICLES);

    bool travels = false;
    /* A parent comes before its children, so its news is whole by the time they read it. */
    for (uint32_t e = 0; watched && e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->parent && source->parent->watched && !source->idle) {
            motes_bear_offspring(world, source, &world_room);
        }
        if (source->def.events && world->prewarming == 0) {
            motes_events_report(world, source);
        }
        travels = travels || (source->watched && source->pool.column[MOTES_C_ODOMETER]);
    }
    for (uint32_t e = 0; travels && e < motes_count_of(world, MOTES_EMITTERS); e++) {
        if (motes_source_at(world, e)->watched) {
            motes_count_travel(world, motes_source_at(world, e));
        }
    }
    MOTES_END_LAP(world, EVENTS);

    double since = motes_world_time(world);
    world->steps += whole.steps;
    for (uint32_t task = 0; task < tasks; task++) {
        world->non_finite += whole.non_finite[task];
    }
    /* Backwards, to start with those that are still in the cache. */
    for (uint32_t e = motes_count_of(world, MOTES_EMITTERS); e-- > 0;) {
        if (!motes_source_at(world, e)->idle) {
            settle(world, motes_source_at(world, e), whole.steps, world->non_finite != lost_before);
        }
    }
    motes_links_mourn(world);
    motes_animation_catch_up(world, since);
    MOTES_END_LAP(world, UPKEEP);
    motes_profiler_count_pass(&world->profiler, whole.steps);
    return whole.steps;
}
