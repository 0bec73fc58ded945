/* The stage of a step in which walkers land, follow the ground and take off. */
#ifndef MOTES_STEP_AGENTS_FOOTING_H
#define MOTES_STEP_AGENTS_FOOTING_H

#include "step/batch.h"

/* For a batch of walkers that has moved freely. It takes those on the ground along it instead,
 * meets the colliders with them, and gives them a bit in `grounded`. */
void motes_follow_ground(motes_batch *batch, const motes_plan *plan,
                         const motes_step_constants *constants,
                         uint64_t grounded[MOTES_BATCH_WORDS]);

/* Notes the speed and distance of each, once its step is over. */
void motes_count_strides(const motes_batch *batch);

/* Takes back what forces have done to the x and z of those who stand. A walker of unlimited
 * acceleration would undo it in the next step, and so drift by an amount that the step rate sets.
 */
void motes_keep_course(const motes_batch *batch, const float *const chosen[2]);

#endif
