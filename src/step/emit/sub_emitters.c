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
    bool in_order, immediate;
    uint32_t count;
    motes_parent_sample parent_samples[MOTES_BATCH];
} birth_queue;

uint64_t motes_parent_components(const motes_emitter_def *child) {
    return MOTES_WITH_IMPACTS | (child->density > 0 ? MOTES_COMPONENT_BIT(MOTES_C_ODOMETER) : 0);
}

static void begin(birth_queue *queue, motes_context *ctx, motes_emitter_state *child,
                  uint64_t *world_room) {
    queue->ctx = ctx;
    queue->plan = motes_plan_of(ctx);
    queue->child = child;
    queue->world_room = world_room;
    queue->window = motes_window_in(&ctx->clock, child, ctx->steps);
    queue->in_order = true;
    queue->immediate = false;
    queue->count = 0;
}

static void flush(birth_queue *queue) {
    if (queue->count == 0) {
        return;
    }
    motes_pool *pool = &queue->child->pool;
    motes_births *births = &queue->child->births;
    bool is_first = births->count == 0;
    motes_birth_run run = {.group = queue->in_order, .count = queue->count};
    motes_admit_in_pass(queue->ctx, queue->child, &run, queue->world_room);
    queue->count = 0;
    if (run.count == 0) {
        return;
    }
    uint32_t place = motes_pool_open(pool, queue->ctx->kernels, (uint32_t)run.count);
    births->first_place = is_first ? place : births->first_place;
    motes_spawning spawning = {&queue->plan,     queue->child, &run, queue->parent_samples,
                               queue->immediate, true,         0};
    for (uint32_t done = 0; done < run.count;) {
        done += motes_spawn(&spawning,
                            motes_pool_tile_index(pool, (place + done) / pool->tile_slots), done);
    }
    queue->ctx->non_finite += spawning.non_finite;
}

/* Returns how many of `count` births are worth queueing. The rest cannot fit, and are refused in
 * one go, since they may be very many. */
static uint64_t affordable(birth_queue *queue, uint64_t count) {
    const motes_emitter_state *child = queue->child;
    uint64_t taken = (uint64_t)child->pool.live + child->births.count;
    uint64_t wanted =
        queue->count + count < *queue->world_room ? queue->count + count : *queue->world_room;
    if (taken + wanted > child->capacity) {
        motes_grow_for(queue->ctx, queue->child, taken + wanted);
    }
    uint64_t most = taken >= child->capacity || *queue->world_room == 0 ? 0 : child->capacity;
    if (count <= most) {
        return count;
    }
    flush(queue);
    motes_birth_run excess = {.count = count - most};
    motes_admit_births(queue->ctx, queue->child, &excess, 0);
    return most;
}

static void add_birth(birth_queue *queue, const motes_parent_sample *sample) {
    queue->parent_samples[queue->count++] = *sample;
    if (queue->count == MOTES_BATCH) {
        flush(queue);
    }
}

static void spawn_count(birth_queue *queue, size_t slot, const motes_parent_sample *sample) {
    const motes_emitter_state *child = queue->child;
    uint64_t salt = motes_pool_id(&child->parent->pool, slot) + (queue->ctx->steps << 32);
    for (uint64_t left = affordable(queue, motes_thinned(child, child->def.count, salt)); left > 0;
         left--) {
        add_birth(queue, sample);
    }
}

static void spawn_at_event(void *context, const motes_step_event *event) {
    birth_queue *queue = context;
    if (event->sample.moment >= queue->window.first && event->sample.moment <= queue->window.last) {
        spawn_count(queue, event->slot, &event->sample);
    }
}

/* A step's trails, by rate and by distance. */
typedef struct trails {
    motes_flow flow;
    motes_warp warp;
    double density;
} trails;

/* Each parent has its own phase, or they would all give birth in unison. */
static double phase_of(const birth_queue *queue, size_t slot, uint64_t salt) {
    uint64_t id = motes_pool_id(&queue->child->parent->pool, slot);
    return (double)(motes_mix64((queue->child->random_key ^ salt) + id) >> 40) * 0x1p-24;
}

static double accrued_by(const trails *t, float moment) {
    if (moment <= 0 || moment >= 1) {
        return moment <= 0 ? t->flow.before : t->flow.after;
    }
    double since = fmax(motes_warp_undo(&t->warp, moment) - t->flow.first, 0);
    return fmin(t->flow.before + since / t->flow.spacing, t->flow.after);
}

static void trail_by_rate(birth_queue *queue, const trails *t, size_t slot) {
    const motes_flow flow = t->flow;
    const double phase = phase_of(queue, slot, 0);
    if (floor(flow.after + phase) == floor(flow.before + phase)) {
        return;
    }
    const motes_path path = motes_path_of(&queue->plan, queue->child->parent, slot);
    const double done = floor(accrued_by(t, path.moments[0]) + phase);
    const uint64_t count =
        affordable(queue, (uint64_t)(floor(accrued_by(t, path.death) + phase) - done));
    for (uint64_t i = 0; i < count; i++) {
        float moment = motes_min(
            (float)(flow.first + (done + (double)(i + 1) - flow.before - phase) * flow.spacing), 1);
        motes_warp_apply(&t->warp, &moment, 1);
        const motes_parent_sample sample = motes_path_at(&path, moment);
        add_birth(queue, &sample);
    }
}

static void trail_by_distance(birth_queue *queue, const trails *t, size_t slot) {
    const motes_emitter_state *parent = queue->child->parent;
    const motes_path path = motes_path_of(&queue->plan, parent, slot);
    const float last = motes_min((float)queue->window.last, path.death);
    const float before = parent->pool.column[MOTES_C_ODOMETER][slot];
    /* Sums in floats, as the odometer's is, so that no birth falls between two steps. */
    const float from =
        before +
        (queue->window.first > 0 ? motes_path_length(&path, (float)queue->window.first) : 0);
    const float to = before + motes_path_length(&path, last);
    const double phase = phase_of(queue, slot, UINT32_MAX), done = floor(from * t->density + phase);
    const double due = floor(to * t->density + phase) - done;
    const uint64_t count = due > 0 ? affordable(queue, (uint64_t)fmin(due, 1e18)) : 0;
    for (uint64_t i = 0; i < count; i++) {
        float length = (float)((done + (double)(i + 1) - phase) / t->density - before);
        const motes_parent_sample sample =
            motes_path_at(&path, motes_min(motes_path_moment(&path, length), last));
        add_birth(queue, &sample);
    }
}

/* Parents that died in this step trail up to their deaths. */
static void spawn_trails(birth_queue *queue) {
    const motes_pool *pool = &queue->child->parent->pool;
    trails t;
    t.flow = motes_accrue(&queue->ctx->clock, queue->child, queue->ctx->steps,
                          &queue->child->emission.accrual);
    t.density = pool->column[MOTES_C_ODOMETER] && queue->window.last > queue->window.first
                    ? motes_density_in(queue->child, queue->window)
                    : 0;
    motes_warp_init(&t.warp, t.flow.warped_by, queue->window);
    const bool by_rate = t.flow.after > t.flow.before;
    const bool by_distance = pool->column[MOTES_C_ODOMETER] && t.density > 0;
    for (uint32_t ordinal = 0; (by_rate || by_distance) && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (by_rate && !motes_bit(pool->dead_before, slot)) {
                trail_by_rate(queue, &t, slot);
            }
            if (by_distance && !motes_bit(pool->dead_before, slot)) {
                trail_by_distance(queue, &t, slot);
            }
        }
    }
}

void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room) {
    birth_queue queue;
    begin(&queue, ctx, child, world_room);
    if (queue.window.last > queue.window.first) {
        motes_read_step_events(&queue.plan, child->parent, child->def.triggers, spawn_at_event,
                               &queue);
        flush(&queue);
    }
    if (child->emission.scheduled || child->def.density > 0) {
        queue.in_order = false;
        spawn_trails(&queue);
        flush(&queue);
    }
    /* A life can be over within the step that it began in. */
    const motes_pool *pool = &child->pool;
    for (uint32_t ordinal = child->births.first_place / pool->tile_slots;
         child->births.count > 0 && ordinal < pool->span; ordinal++) {
        motes_expire_tile(&queue.plan, child, motes_pool_tile_index(pool, ordinal), 1);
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
            const motes_parent_sample sample =
                motes_parent_sample_at(motes_emitter_of(block), block->slot + i);
            spawn_count(context, block->slot + i, &sample);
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
    birth_queue queue;
    begin(&queue, ctx, child, &world_room);
    queue.immediate = true;
    child->births.count = 0;
    pool->has_recent_deaths = false;
    motes_pool_make_room(pool, ctx->kernels, (uint32_t)motes_spare_room(child));
    motes_route_emitter(&queue.plan, child);
    motes_pool *parents = &child->parent->pool;
    motes_pool_visit(parents, parents->live - count, parents->live, spawn_at_births, &queue);
    flush(&queue);
    motes_pool_settle(pool);
    return child->births.count;
}
