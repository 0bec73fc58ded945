#include "step/emit/sub_emitters.h"

#include "base/mix.h"
#include "step/deaths.h"
#include "step/effects/instance_flow.h"
#include "step/emit/birth_queue.h"
#include "step/emit/capacity.h"
#include "step/emit/flow.h"
#include "step/emit/schedule.h"
#include "step/emit/spawn.h"
#include "step/events/step_events.h"
#include "step/plan/route.h"

/* Metres. An odometer starts again here, so that a float keeps its precision. */
#define ODOMETER_LAP 1024.0f

/* Tell apart a parent's series of children. One at an event has the parent's age as its cause. */
#define BY_RATE UINT64_MAX
#define BY_DISTANCE (UINT64_MAX - 1)

uint64_t motes_parent_components(const motes_emitter_def *child) {
    return MOTES_WITH_IMPACTS | (child->effect.id != 0 ? MOTES_COMPONENT_BIT(MOTES_C_SEED) : 0) |
           (child->density > 0 ? MOTES_COMPONENT_BIT(MOTES_C_ODOMETER) : 0);
}

/* The part of the step in which a parent's particle may have children. */
static motes_interval window_for(const motes_birth_queue *queue, uint32_t instance) {
    const motes_plan *plan = &queue->plan;
    return queue->emitter->effect
               ? motes_instance_window(queue->emitter, &plan->instances[instance], plan->step)
               : motes_window_in(&plan->clock, queue->emitter, plan->step);
}

static void spawn_count(motes_birth_queue *queue, uint64_t id, uint32_t birth,
                        const motes_parent_sample *sample, motes_event_kind kind) {
    const motes_emitter_state *child = queue->emitter, *parent = child->parent;
    uint64_t salt = id + (queue->plan.step << 32);
    if (child->effect) {
        const uint32_t now = (uint32_t)motes_clock_ticks(&parent->emission.clock, queue->plan.step);
        const uint64_t age = kind == MOTES_EVENT_COLLISION ? now - birth : 0;
        motes_queue_series(queue, sample->seed, age << 8 | kind, 0);
        salt = queue->series;
    }
    motes_queue_add_many(queue, sample, child->def.count, salt);
}

static void spawn_at_event(void *context, const motes_step_event *event) {
    motes_birth_queue *queue = context;
    const motes_parent_event *parent = (const motes_parent_event *)event;
    const motes_interval window = window_for(queue, event->instance);
    if (window.last > window.first && event->moment >= window.first &&
        event->moment <= window.last) {
        spawn_count(queue, event->id, parent->birth, &parent->sample, event->kind);
    }
}

/* A step's trails, by rate and by distance. */
typedef struct trails {
    motes_interval window;
    motes_flow flow;
    motes_warp warp;
    double density;
} trails;

/* Each parent has its own phase, or they would all give birth in unison. */
static double phase_of(const motes_birth_queue *queue, size_t slot, uint64_t salt) {
    const motes_pool *parents = &queue->emitter->parent->pool;
    uint64_t id = queue->emitter->effect ? motes_pool_word(parents, MOTES_C_SEED, slot)
                                         : motes_pool_id(parents, slot);
    return (double)(motes_mix64((queue->emitter->random_key ^ salt) + id) >> 40) * 0x1p-24;
}

static double accrued_by(const trails *t, float moment) {
    if (moment <= 0 || moment >= 1) {
        return moment <= 0 ? t->flow.before : t->flow.after;
    }
    double since = fmax(motes_warp_undo(&t->warp, moment) - t->flow.first, 0);
    return fmin(t->flow.before + since / t->flow.spacing, t->flow.after);
}

static void trail_by_rate(motes_birth_queue *queue, const trails *t, size_t slot) {
    const motes_flow flow = t->flow;
    const double phase = phase_of(queue, slot, 0);
    if (floor(flow.after + phase) == floor(flow.before + phase)) {
        return;
    }
    const motes_path path = motes_path_of(&queue->plan, queue->emitter->parent, slot);
    const double done = floor(accrued_by(t, path.moments[0]) + phase);
    const uint64_t count =
        motes_queue_afford(queue, (uint64_t)(floor(accrued_by(t, path.death) + phase) - done));
    motes_queue_series(queue, path.at_the_end.seed, BY_RATE, (uint64_t)fmin(done, 1e18));
    for (uint64_t i = 0; i < count; i++) {
        float moment = motes_min(
            (float)(flow.first + (done + (double)(i + 1) - flow.before - phase) * flow.spacing), 1);
        motes_warp_apply(&t->warp, &moment, 1);
        const motes_parent_sample sample = motes_path_at(&path, moment);
        motes_queue_add(queue, &sample);
    }
}

static void trail_by_distance(motes_birth_queue *queue, const trails *t, size_t slot) {
    const motes_emitter_state *parent = queue->emitter->parent;
    const motes_path path = motes_path_of(&queue->plan, parent, slot);
    const float last = motes_min((float)t->window.last, path.death);
    const float before = parent->pool.column[MOTES_C_ODOMETER][slot];
    /* Sums in floats, as the odometer's is, so that no birth falls between two steps. */
    const float from =
        before + (t->window.first > 0 ? motes_path_length(&path, (float)t->window.first) : 0);
    const float to = before + motes_path_length(&path, last);
    const double phase = phase_of(queue, slot, UINT32_MAX), done = floor(from * t->density + phase);
    const double due = floor(to * t->density + phase) - done;
    const uint64_t count = due > 0 ? motes_queue_afford(queue, (uint64_t)fmin(due, 1e18)) : 0;
    motes_queue_series(queue, path.at_the_end.seed, BY_DISTANCE, (uint64_t)fmin(done, 1e18));
    for (uint64_t i = 0; i < count; i++) {
        float length = (float)((done + (double)(i + 1) - phase) / t->density - before);
        const motes_parent_sample sample =
            motes_path_at(&path, motes_min(motes_path_moment(&path, length), last));
        motes_queue_add(queue, &sample);
    }
}

/* Fills in the trails of the emitter, or of one instance. Returns whether there are any. */
static bool find_trails(const motes_birth_queue *queue, uint32_t instance, trails *t) {
    motes_emitter_state *child = queue->emitter;
    const motes_plan *plan = &queue->plan;
    t->window = window_for(queue, instance);
    t->flow = child->effect
                  ? motes_instance_flow(child, t->window)
                  : motes_accrue(&plan->clock, child, plan->step, &child->emission.accrual);
    t->density = child->parent->pool.column[MOTES_C_ODOMETER] && t->window.last > t->window.first
                     ? motes_density_in(child, t->window)
                     : 0;
    motes_warp_init(&t->warp, t->flow.warped_by, t->window);
    return t->flow.after > t->flow.before || t->density > 0;
}

/* Parents that died in this step trail up to their deaths. */
static void spawn_trails(motes_birth_queue *queue) {
    const motes_pool *pool = &queue->emitter->parent->pool;
    const float *instances = queue->emitter->effect ? pool->column[MOTES_C_INSTANCE] : NULL;
    uint32_t instance = MOTES_NO_SLOT;
    trails t;
    t.flow = (motes_flow){0};
    t.density = 0;
    if (!instances && !find_trails(queue, instance, &t)) {
        return;
    }
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (motes_bit(pool->dead_before, slot)) {
                continue;
            }
            if (instances && motes_slot_at(instances, slot) != instance) {
                instance = motes_slot_at(instances, slot);
                find_trails(queue, instance, &t);
            }
            if (t.flow.after > t.flow.before) {
                trail_by_rate(queue, &t, slot);
            }
            if (t.density > 0) {
                trail_by_distance(queue, &t, slot);
            }
        }
    }
}

void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room) {
    motes_birth_queue queue;
    motes_queue_begin(&queue, ctx, child, world_room);
    motes_read_step_events(&queue.plan, child->parent, child->def.triggers, spawn_at_event, &queue);
    if (child->emission.scheduled || child->def.density > 0) {
        motes_queue_flush(&queue);
        queue.in_order = false;
        spawn_trails(&queue);
    }
    motes_queue_end(&queue);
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
            spawn_count(context, motes_pool_id(block->pool, block->slot + i), 0, &sample,
                        MOTES_EVENT_BIRTH);
        }
    }
}

uint32_t motes_spawn_children_now(motes_context *ctx, motes_emitter_state *child, uint32_t count) {
    /* An instance has births between steps only as it is spawned. */
    const double time = child->effect ? 0 : motes_clock_time(&child->emission.clock, ctx->steps);
    if (count == 0 || !(child->def.triggers & MOTES_EVENT_BIRTH) || time < child->def.start ||
        time >= child->def.stop) {
        return 0;
    }
    motes_birth_queue queue;
    motes_queue_begin_now(&queue, ctx, child);
    motes_pool *parents = &child->parent->pool;
    motes_pool_visit(parents, parents->live - count, parents->live, spawn_at_births, &queue);
    return motes_queue_end(&queue);
}
