/* The forces that differ from one particle to the next, over a batch. */
#ifndef MOTES_WORLD_BATCH_FORCES_H
#define MOTES_WORLD_BATCH_FORCES_H

#include "world/batch.h"

/* Adds every field, as it is when the world's step number `step` begins. */
void motes_add_fields(const motes_batch *batch, const motes_world *world,
                      const motes_dynamics *dynamics, uint64_t step, float *const acceleration[3]);

/* The drags on either side of a kick that covers `span`; the speed limits come last. */
void motes_brake_before(const motes_batch *batch, const motes_world *world,
                        const motes_dynamics *dynamics, const motes_kick_span *span);
void motes_brake_after(const motes_batch *batch, const motes_world *world,
                       const motes_dynamics *dynamics, const motes_kick_span *span);

#endif
