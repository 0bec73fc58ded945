#include "step/emit/sub_emitters.h"

#include "base/mix.h"
#include "step/deaths.h"
#include "step/emit/capacity.h"
#include "step/emit/flow.h"
#include "step/emit/schedule.h"
#include "step/emit/spawn.h"
#include "step/events/step_events.h"
#include "step/plan/route.h"

/* Metres. An odometer starts again here, so that a float keeps its precision. */
#define ODOMETER_LAP 1024.0f

/* Gathers births until they fill a batch. */
typedef struct birth_queue {
    motes_context *ctx;
    motes_plan plan;
    motes_emitter_state *child;
    uint64_t *world_room;
    motes_interval window;
    bool in_turn, sudden;
    uint32_t count;
    motes_parent_sample origins[MOTES_BATCH];
} birth_queue;

uint64_t motes_parent_components(const motes_emitter_def *child) {
    return MOTES_WITH_IMPACTS | (child->density > 0 ? MOTES_COMPONENT_BIT(MOTES_C_ODOMETER) : 0);
}

static void begin(birth_queue *n, motes_context *ctx, motes_emitter_state *child,
                  uint64_t *world_room) {
    n->ctx = ctx;
    n->plan = motes_plan_of(ctx);
    n->child = child;
    n->world_room = world_room;
    n->window = motes_window_in(&ctx->clock, child, ctx->steps);
    n->in_turn = true;
    n->sudden = false;
    n->count = 0;
}

static void deliver(birth_queue *n) {
    if (n->count == 0) {
        return;
    }
    motes_pool *pool = &n->child->pool;
    motes_births *births = &n->child->births;
    bool is_first = births->count == 0;
    motes_birth_run run = {.group = n->in_turn, .count = n->count};
    motes_admit_in_pass(n->ctx, n->child, &run, n->world_room);
    n->count = 0;
    if (run.count == 0) {
        return;
    }
    uint32_t place = motes_pool_open(pool, n->ctx->kernels, (uint32_t)run.count);
    births->first_place = is_first ? place : births->first_place;
    motes_spawning spawning = {&n->plan, n->child, &run, n->origins, n->sudden, true, 0};
    for (uint32_t done = 0; done < run.count;) {
        done += motes_spawn(&spawning,
                            motes_pool_tile_index(pool, (place + done) / pool->tile_slots), done);
    }
    n->ctx->non_finite += spawning.non_finite;
}

/* Takes as many of `count` births as can be; the rest are refused together, however many they are.
 */
static uint64_t affordable(birth_queue *n, uint64_t count) {
    const motes_emitter_state *child = n->child;
    uint64_t taken = (uint64_t)child->pool.live + child->births.count;
    uint64_t wanted = n->count + count < *n->world_room ? n->count + count : *n->world_room;
    if (taken + wanted > child->capacity) {
        motes_grow_for(n->ctx, n->child, taken + wanted);
    }
    uint64_t most = taken >= child->capacity || *n->world_room == 0 ? 0 : child->capacity;
    if (count <= most) {
        return count;
    }
    deliver(n);
    motes_birth_run excess = {.count = count - most};
    motes_admit_births(n->ctx, n->child, &excess, 0);
    return most;
}

static void add_birth(birth_queue *n, const motes_parent_sample *origin) {
    n->origins[n->count++] = *origin;
    if (n->count == MOTES_BATCH) {
        deliver(n);
    }
}

static void spawn_count(birth_queue *n, size_t slot, const motes_parent_sample *origin) {
    const motes_emitter_state *child = n->child;
    uint64_t salt = motes_pool_id(&child->parent->pool, slot) + (n->ctx->steps << 32);
    for (uint64_t left = affordable(n, motes_thinned(child, child->def.count, salt)); left > 0;
         left--) {
        add_birth(n, origin);
    }
}

static void spawn_at_event(void *context, const motes_step_event *event) {
    birth_queue *n = context;
    if (event->origin.moment >= n->window.first && event->origin.moment <= n->window.last) {
        spawn_count(n, event->slot, &event->origin);
    }
}

/* A step's trails, by rate and by distance. */
typedef struct trails {
    motes_flow flow;
    motes_warp warp;
    double density;
} trails;

/* Each parent has its own phase, or they would all give birth in unison. */
static double phase_of(const birth_queue *n, size_t slot, uint64_t salt) {
    uint64_t id = motes_pool_id(&n->child->parent->pool, slot);
    return (double)(motes_mix64((n->child->key ^ salt) + id) >> 40) * 0x1p-24;
}

static double accrued_by(const trails *t, float moment) {
    if (moment <= 0 || moment >= 1) {
        return moment <= 0 ? t->flow.before : t->flow.after;
    }
    double since = fmax(motes_warp_undo(&t->warp, moment) - t->flow.first, 0);
    return fmin(t->flow.before + since / t->flow.spacing, t->flow.after);
}

static void trail_by_rate(birth_queue *n, const trails *t, size_t slot) {
    const motes_flow flow = t->flow;
    const double phase = phase_of(n, slot, 0);
    if (floor(flow.after + phase) == floor(flow.before + phase)) {
        return;
    }
    const motes_path path = motes_path_of(&n->plan, n->child->parent, slot);
    const double done = floor(accrued_by(t, path.moments[0]) + phase);
    const uint64_t count =
        affordable(n, (uint64_t)(floor(accrued_by(t, path.death) + phase) - done));
    for (uint64_t i = 0; i < count; i++) {
        float moment = motes_min(
            (float)(flow.first + (done + (double)(i + 1) - flow.before - phase) * flow.spacing), 1);
        motes_warp_apply(&t->warp, &moment, 1);
        const motes_parent_sample origin = motes_path_at(&path, moment);
        add_birth(n, &origin);
    }
}

static void trail_by_distance(birth_queue *n, const trails *t, size_t slot) {
    const motes_emitter_state *parent = n->child->parent;
    const motes_path path = motes_path_of(&n->plan, parent, slot);
    const float last = motes_min((float)n->window.last, path.death);
    const float before = parent->pool.column[MOTES_C_ODOMETER][slot];
    /* Sums in floats, as the odometer's is, so that no birth falls between two steps. */
    const float from =
        before + (n->window.first > 0 ? motes_path_length(&path, (float)n->window.first) : 0);
    const float to = before + motes_path_length(&path, last);
    const double phase = phase_of(n, slot, UINT32_MAX), done = floor(from * t->density + phase);
    const double due = floor(to * t->density + phase) - done;
    const uint64_t count = due > 0 ? affordable(n, (uint64_t)fmin(due, 1e18)) : 0;
    for (uint64_t i = 0; i < count; i++) {
        float length = (float)((done + (double)(i + 1) - phase) / t->density - before);
        const motes_parent_sample origin =
            motes_path_at(&path, motes_min(motes_path_moment(&path, length), last));
        add_birth(n, &origin);
    }
}

/* Those that died in this step trail up to their deaths. */
static void spawn_trails(birth_queue *n) {
    const motes_pool *pool = &n->child->parent->pool;
    trails t;
    t.flow = motes_accrue(&n->ctx->clock, n->child, n->ctx->steps, &n->child->emission.accrual);
    t.density = pool->column[MOTES_C_ODOMETER] && n->window.last > n->window.first
                    ? motes_density_in(n->child, n->window)
                    : 0;
    motes_warp_init(&t.warp, t.flow.warped_by, n->window);
    const bool flows = t.flow.after > t.flow.before;
    for (uint32_t ordinal = 0; (flows || t.density > 0) && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (flows && !motes_bit(pool->dead_before, slot)) {
                trail_by_rate(n, &t, slot);
            }
            if (t.density > 0 && !motes_bit(pool->dead_before, slot)) {
                trail_by_distance(n, &t, slot);
            }
        }
    }
}

void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room) {
    birth_queue n;
    begin(&n, ctx, child, world_room);
    if (n.window.last > n.window.first) {
        motes_read_step_events(&n.plan, child->parent, child->def.triggers, spawn_at_event, &n);
        deliver(&n);
    }
    if (child->emission.scheduled || child->def.density > 0) {
        n.in_turn = false;
        spawn_trails(&n);
        deliver(&n);
    }
    /* A life can be over within the step that it began in. */
    const motes_pool *pool = &child->pool;
    for (uint32_t ordinal = child->births.first_place / pool->tile_slots;
         child->births.count > 0 && ordinal < pool->span; ordinal++) {
        motes_expire_tile(&n.plan, child, motes_pool_tile_index(pool, ordinal), 1);
    }
}

void motes_count_travel(const motes_plan *plan, motes_emitter_state *parent) {
    const motes_pool *pool = &parent->pool;
    float *odometer = pool->column[MOTES_C_ODOMETER];
    for (uint32_t ordinal = 0; odometer && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (!motes_bit(pool->dead, slot)) {
                const motes_path path = motes_path_of(plan, parent, slot);
                float sum = odometer[slot] + motes_path_length(&path, 1);
                odometer[slot] = sum < ODOMETER_LAP       ? sum
                                 : sum < 2 * ODOMETER_LAP ? sum - ODOMETER_LAP
                                                          : 0;
            }
        }
    }
}

static void spawn_at_births(void *context, const motes_block *block) {
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i)) {
            const motes_parent_sample origin =
                motes_parent_sample_at(motes_emitter_of(block), block->slot + i);
            spawn_count(context, block->slot + i, &origin);
        }
    }
}

uint32_t motes_spawn_children_now(motes_context *ctx, motes_emitter_state *child, uint32_t count) {
    const double time = motes_clock_time(&child->emission.clock, ctx->steps);
    if (count == 0 || !(child->def.triggers & MOTES_EVENT_BIRTH) || time < child->def.start ||
        time >= child->def.stop) {
        return 0;
    }
    motes_pool *pool = &child->pool;
    uint64_t world_room =
        ctx->capacity - (ctx->capacity == UINT64_MAX ? 0 : motes_particle_count(ctx));
    birth_queue n;
    begin(&n, ctx, child, &world_room);
    n.sudden = true;
    child->births.count = 0;
    pool->has_recent_deaths = false;
    motes_pool_make_room(pool, ctx->kernels, (uint32_t)motes_spare_room(child));
    motes_route_emitter(&n.plan, child);
    motes_pool *parents = &child->parent->pool;
    motes_pool_visit(parents, parents->live - count, parents->live, spawn_at_births, &n);
    deliver(&n);
    motes_pool_settle(pool);
    return child->births.count;
}
