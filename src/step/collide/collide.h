/* The collision stage of a batch: rounds of sweeping and responding, until nothing more is hit. */
#ifndef MOTES_STEP_COLLIDE_COLLIDE_H
#define MOTES_STEP_COLLIDE_COLLIDE_H

#include "step/batch.h"

/* Replaces each lane's straight path from state.start to state.x with one that respects the
 * colliders, and sets batch->hit. */
void motes_collide(motes_batch *batch, const motes_plan *plan,
                   const motes_step_constants *constants, const motes_lanes acceleration[3]);

#endif
