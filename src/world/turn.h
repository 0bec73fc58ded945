/* Turns: where the drawn path of the latest step bends.
 *
 * A particle that bounced ends its step on a straight leg along its velocity. So one number, the
 * share of the step that this leg takes, gives the point of impact, and with the start it gives the
 * leg before. A slowed particle that a collider moved has a share of 0: its velocity tells no part
 * of its path.
 *
 * Before a host changes the velocity, the last leg is pinned: it is stored in MOTES_C_LAST_LEG, and
 * the share is negated. */
#ifndef MOTES_WORLD_TURN_H
#define MOTES_WORLD_TURN_H

#include "world/batch.h"

/* Each lane's latest impact, through the rounds of one step. */
typedef struct motes_turning {
    motes_batch *batch;
    bool exact; /* in the next round, the last leg is sure to follow the velocity */
    uint64_t struck[MOTES_BATCH_WORDS];
    uint64_t carried[MOTES_BATCH_WORDS];
    uint64_t doubtful[MOTES_BATCH_WORDS]; /* the last leg may not follow the velocity */
    struct motes_last_impact {
        motes_vec3 point;
        motes_vec3 normal; /* 0 if the particle came to rest */
        float seconds_left;
        float surface_rise; /* along the normal, in that time */
    } impacts[MOTES_BATCH];
} motes_turning;

/* Before the rounds, after each one's response, and after them all. They fill the batch's `turns`,
 * if it has any. */
void motes_turning_begin(motes_turning *turning, motes_batch *batch,
                         const motes_dynamics *dynamics);
void motes_turning_note(motes_turning *turning, const motes_contacts *contacts);
void motes_turning_end(const motes_turning *turning, const motes_contacts *contacts);

/* Adds to a solved batch's `turns` the slowed bodies that something faster has moved. */
void motes_note_carried_bodies(motes_batch *batch, float world_length);

/* Stores a batch's turns in the slots from `first` on, or in those that `offsets` adds to it. */
void motes_keep_turns(motes_pool *pool, const motes_turns *turns, size_t first,
                      const uint16_t *offsets);

/* The share of the step after a stored turn. */
static inline float motes_turn_share(const motes_pool *pool, size_t slot) {
    return fabsf(pool->column[MOTES_C_TURN][slot]);
}

/* Makes a stored turn independent of the velocity and time scale. Without MOTES_C_LAST_LEG, the
 * turn is forgotten. */
void motes_pin_turn(motes_pool *pool, size_t slot, float length);

/* The point of a stored turn, in a step of `length` on the emitter's clock. */
motes_vec3 motes_turn_point(const motes_pool *pool, size_t slot, float length);

#endif
