/* The forces that differ from one particle to the next, over a batch. */
#ifndef MOTES_STEP_FORCES_H
#define MOTES_STEP_FORCES_H

#include "step/batch.h"

/* Adds every field, as it is when the world's step number `step` begins. */
void motes_add_fields(const motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, uint64_t step,
                      float *const acceleration[3]);

/* The drags on either side of a kick that covers `span`; the speed limits come last. */
void motes_drag_before(const motes_batch *batch, const motes_plan *plan,
                       const motes_step_constants *constants, const motes_kick_span *span);
void motes_drag_after(const motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, const motes_kick_span *span);

#endif
