#include "step/emit/sub_emitters.h"

#include "step/emit/flow.h"
#include "step/emit/trails.h"
#include "step/events/step_events.h"

uint64_t motes_parent_components(const motes_emitter_def *child) {
    return MOTES_WITH_IMPACTS | (child->effect.id != 0 ? MOTES_COMPONENT_BIT(MOTES_C_SEED) : 0) |
           (child->density > 0 ? MOTES_COMPONENT_BIT(MOTES_C_ODOMETER) : 0);
}

static void spawn_count(motes_birth_queue *queue, uint64_t id, uint32_t birth,
                        const motes_parent_sample *sample, motes_event_kind kind) {
    const motes_emitter_state *child = queue->emitter, *parent = child->parent;
    uint64_t salt = id + (queue->plan.step << 32);
    if (child->effect) {
        const uint32_t now = (uint32_t)motes_clock_ticks(&parent->emission.clock, queue->plan.step);
        const uint64_t age = kind & MOTES_IMPACT_EVENTS ? now - birth : 0;
        motes_queue_series(queue, sample->seed, age << 8 | kind, 0);
        salt = queue->series;
    }
    motes_queue_add_many(queue, sample, child->def.count, salt);
}

static void spawn_at_event(void *context, const motes_step_event *event) {
    motes_birth_queue *queue = context;
    const motes_parent_event *parent = (const motes_parent_event *)event;
    const motes_interval window = motes_child_window(queue, event->instance);
    if (window.last > window.first && event->moment >= window.first &&
        event->moment <= window.last) {
        spawn_count(queue, event->id, parent->birth, &parent->sample, event->kind);
    }
}

void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room) {
    motes_birth_queue queue;
    motes_queue_begin(&queue, ctx, child, world_room);
    motes_read_step_events(&queue.plan, child->parent, child->def.triggers, spawn_at_event, &queue);
    if (child->emission.scheduled || child->def.density > 0) {
        motes_queue_flush(&queue);
        queue.in_order = false;
        motes_queue_trails(&queue);
    }
    motes_queue_end(&queue);
}

static void spawn_at_births(void *context, const motes_block *block) {
    motes_birth_queue *queue = context;
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i)) {
            const motes_parent_sample sample = motes_parent_sample_at(
                &queue->plan, motes_emitter_of(block), block->slot + i, queue->plan.step);
            spawn_count(queue, motes_pool_id(block->pool, block->slot + i), 0, &sample,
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
