/* Gathers the births of a sub-emitter or of an effect's emitter, which come a few at a time,
 * until they fill a batch. */
#ifndef MOTES_STEP_EMIT_BIRTH_QUEUE_H
#define MOTES_STEP_EMIT_BIRTH_QUEUE_H

#include "base/mix.h"
#include "step/context.h"
#include "step/events/path.h"

typedef struct motes_birth_queue {
    motes_context *ctx;
    motes_plan plan;
    motes_emitter_state *emitter;
    uint64_t *world_room;
    uint64_t room_now; /* what `world_room` points to between steps */
    bool in_order;     /* the births take a shape's points in order */
    bool immediate;    /* they come between steps */
    uint64_t series;   /* see motes_queue_series */
    uint64_t number;
    uint32_t count;
    uint32_t lost; /* of those that have been born, to values that are not finite */
    motes_parent_sample parent_samples[MOTES_BATCH];
} motes_birth_queue;

/* In an effect, a birth's random values depend on nothing but its series and its number in that, so
 * that other instances cannot change them. `origin` is an instance's key or a parent's seed, and
 * `cause` tells apart the series that share one. */
static inline void motes_queue_series(motes_birth_queue *queue, uint64_t origin, uint64_t cause,
                                      uint64_t first_number) {
    queue->series = motes_mix64(motes_mix64(origin + queue->emitter->random_key) + cause);
    queue->number = first_number;
}

/* For the births of the step that has just been taken. */
void motes_queue_begin(motes_birth_queue *queue, motes_context *ctx, motes_emitter_state *emitter,
                       uint64_t *world_room);

/* For births between steps. */
void motes_queue_begin_now(motes_birth_queue *queue, motes_context *ctx,
                           motes_emitter_state *emitter);

/* Gives birth to what has been queued. */
void motes_queue_flush(motes_birth_queue *queue);

/* Flushes for the last time. Returns how many were born in all. */
uint32_t motes_queue_end(motes_birth_queue *queue);

/* As motes_queue_afford, for births that the pool has no room for as it is. */
uint64_t motes_queue_afford_more(motes_birth_queue *queue, uint64_t count);

/* Returns how many of `count` births are worth queueing. The rest cannot fit, and are refused in
 * one go, since they may be very many. */
static inline uint64_t motes_queue_afford(motes_birth_queue *queue, uint64_t count) {
    const motes_emitter_state *emitter = queue->emitter;
    const uint64_t taken = (uint64_t)emitter->pool.live + emitter->births.count + queue->count;
    return taken + count <= emitter->capacity && *queue->world_room > 0
               ? count
               : motes_queue_afford_more(queue, count);
}

/* Queues a birth whose sample the caller has written to motes_queue_next. */
static inline void motes_queue_commit(motes_birth_queue *queue) {
    motes_parent_sample *added = &queue->parent_samples[queue->count++];
    if (queue->emitter->effect) {
        added->point = (uint32_t)queue->number++;
        added->seed = (uint32_t)queue->series + added->point;
    }
    if (queue->count == MOTES_BATCH) {
        motes_queue_flush(queue);
    }
}

static inline motes_parent_sample *motes_queue_next(motes_birth_queue *queue) {
    return &queue->parent_samples[queue->count];
}

static inline void motes_queue_add(motes_birth_queue *queue, const motes_parent_sample *sample) {
    *motes_queue_next(queue) = *sample;
    motes_queue_commit(queue);
}

/* Adds `count` births that are alike, less those that the governor thins. `salt` rounds that. */
void motes_queue_add_many(motes_birth_queue *queue, const motes_parent_sample *sample,
                          uint64_t count, uint64_t salt);

#endif
