#include "world/offspring.h"

#include "platform/mix.h"
#include "world/capacity.h"
#include "world/news.h"
#include "world/state.h"

/* Gathers births until they fill a batch. */
typedef struct nursery {
    motes_world *world;
    motes_source *child;
    uint64_t *world_room;
    bool in_turn;
    uint32_t count;
    motes_origin origins[MOTES_BATCH];
} nursery;

static void deliver(nursery *n) {
    motes_pool *pool = &n->child->pool;
    motes_births *births = &n->child->births;
    bool is_first = births->count == 0;
    motes_birth_run run = {.group = n->in_turn, .count = n->count};
    motes_admit_in_pass(n->world, n->child, &run, n->world_room);
    n->count = 0;
    if (run.count == 0) {
        return;
    }
    uint32_t place = motes_pool_open(pool, n->world->kernels, (uint32_t)run.count);
    births->first_place = is_first ? place : births->first_place;
    motes_spawning spawning = {n->world, n->child, &run, n->origins, false, true, 0};
    for (uint32_t done = 0; done < run.count;) {
        done += motes_spawn(&spawning,
                            motes_pool_tile_index(pool, (place + done) / pool->tile_slots), done);
    }
    n->world->non_finite += spawning.non_finite;
}

/* Takes as many of `count` births as can be; the rest are refused together, however many they are.
 */
static uint64_t affordable(nursery *n, uint64_t count) {
    const motes_source *child = n->child;
    uint64_t needed = (uint64_t)child->pool.live + child->births.count + n->count + count;
    if (needed > child->capacity && count + n->count <= *n->world_room) {
        motes_grow_for(n->world, n->child, needed);
    }
    bool full = (uint64_t)child->pool.live + child->births.count >= child->capacity;
    uint64_t most = full || *n->world_room == 0 ? 0 : child->capacity;
    if (count <= most) {
        return count;
    }
    deliver(n);
    motes_birth_run excess = {.count = count - most};
    motes_admit_births(n->world, n->child, &excess, 0);
    return most;
}

static void add_birth(nursery *n, const motes_origin *origin) {
    n->origins[n->count++] = *origin;
    if (n->count == MOTES_BATCH) {
        deliver(n);
    }
}

static void bear_at_event(void *context, const motes_news *news) {
    nursery *n = context;
    uint64_t id = motes_pool_id(&n->child->parent->pool, news->slot);
    uint64_t count = motes_thinned(n->child, n->child->def.count, id + n->child->emission.draws);
    for (uint64_t left = affordable(n, count); left > 0; left--) {
        add_birth(n, &news->origin);
    }
}

static void trail_behind(nursery *n, size_t slot, motes_flow flow) {
    const motes_source *parent = n->child->parent;
    const motes_pool *pool = &parent->pool;
    /* Each parent has its own phase, or they would all give birth in unison. */
    double phase = (double)(motes_mix64(n->child->key + motes_pool_id(pool, slot)) >> 40) * 0x1p-24;
    double done = floor(flow.before + phase);
    uint64_t count = affordable(n, (uint64_t)(floor(flow.after + phase) - done));
    if (count == 0) {
        return;
    }
    motes_origin origin = motes_origin_at(pool, slot);
    motes_vec3 end = origin.position;
    motes_vec3 travel =
        motes_bit(pool->bent, slot)
            ? vec3_sub(end, VEC3_AT(pool->column + MOTES_C_START, slot))
            : vec3_scale(origin.velocity, parent->dynamics.length *
                                              motes_pool_value(pool, MOTES_C_TIME_SCALE, slot));
    for (uint64_t i = 0; i < count; i++) {
        origin.moment = motes_min(
            (float)(flow.first + (done + (double)(i + 1) - flow.before - phase) * flow.spacing), 1);
        origin.position = vec3_along(end, travel, origin.moment - 1);
        add_birth(n, &origin);
    }
}

static void bear_trails(nursery *n) {
    const motes_pool *pool = &n->child->parent->pool;
    motes_flow flow =
        motes_accrue(n->world, n->child, n->world->steps, &n->child->emission.accrual);
    for (uint32_t ordinal = 0; flow.after > flow.before && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (!motes_bit(pool->dead, slot)) {
                trail_behind(n, slot, flow);
            }
        }
    }
}

void motes_bear_offspring(motes_world *world, motes_source *child, uint64_t *world_room) {
    nursery n;
    n.world = world;
    n.child = child;
    n.world_room = world_room;
    n.in_turn = true;
    n.count = 0;
    double time = motes_clock_time(&child->emission.clock, world->steps);
    if (child->dynamics.length > 0 && time >= child->def.start && time < child->def.stop) {
        motes_read_news(world, child->parent, child->def.triggers, bear_at_event, &n);
        deliver(&n);
    }
    if (child->emission.scheduled) {
        n.in_turn = false;
        bear_trails(&n);
        deliver(&n);
    }
}
