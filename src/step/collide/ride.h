/* Riding: particles that a collider carries along with it, because they are stuck to it or have run
 * out of collision rounds on it. */
#ifndef MOTES_STEP_COLLIDE_RIDE_H
#define MOTES_STEP_COLLIDE_RIDE_H

#include "step/collide/sweep_state.h"

/* Takes each of the lanes from its `hits.from` to the end of the step, fixed to the collider that
 * is its `surface`. Only a collider that kills is in its way. */
void motes_ride(motes_sweeping *sweeping, const uint64_t lanes[MOTES_BATCH_WORDS]);

/* Takes the `stuck` lanes through the whole step with their colliders. */
void motes_ride_stuck(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, uint64_t *stuck);

#endif
