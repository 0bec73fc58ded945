/* Keeping a sub-emitter's births on their parent's side of the colliders. */
#ifndef MOTES_STEP_EMIT_BIRTHPLACE_H
#define MOTES_STEP_EMIT_BIRTHPLACE_H

#include "step/emit/spawn_batch.h"

/* Moves each birth that would touch a collider, or lie beyond one, back out into the open.
 * `beneath` is as in motes_batch. */
void motes_clear_birthplaces(motes_spawn_batch *spawn, bool immediate, const float *radius,
                             float *beneath);

/* Fills whole groups of `beneath` for `count` births in `step`. A child is beneath what its parent
 * is beneath, or is low beside. `parent_samples` is null for births with no parent. */
void motes_beneath_at_birth(const motes_plan *plan, uint64_t step,
                            const motes_parent_sample *parent_samples, uint32_t count,
                            float *beneath);

#endif
