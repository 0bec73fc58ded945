/* Turns: where the drawn path of the latest step bends.
 *
 * A particle that bounced ends its step on a straight leg along its velocity. So one number, the
 * share of the step that this leg takes, gives the point of impact, and with the start it gives the
 * leg before. A slowed particle that a collider moved has a share of 0: its velocity tells no part
 * of its path.
 *
 * Before a host changes the velocity, the last leg is pinned: it is stored in MOTES_C_LAST_LEG, and
 * the share is negated. */
#ifndef MOTES_PARTICLES_TURNS_H
#define MOTES_PARTICLES_TURNS_H

#include "particles/pool.h"

/* The share of the step after a stored turn. */
static inline float motes_turn_share(const motes_pool *pool, size_t slot) {
    return fabsf(pool->column[MOTES_C_TURN][slot]);
}

/* Stores a batch's turns in the slots from `first` on, or in those that `offsets` adds to it. */
void motes_keep_turns(motes_pool *pool, const motes_turns *turns, size_t first,
                      const uint16_t *offsets);

/* Makes a stored turn independent of the velocity and time scale. Without MOTES_C_LAST_LEG, the
 * turn is forgotten. */
void motes_pin_turn(motes_pool *pool, size_t slot, float dt);

/* The point of a stored turn, in a step of `dt` on the emitter's clock. */
motes_vec3 motes_turn_point(const motes_pool *pool, size_t slot, float dt);

#endif
