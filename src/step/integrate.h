/* One step of a batch, stage by stage: forces, integration, and then collisions. */
#ifndef MOTES_STEP_INTEGRATE_H
#define MOTES_STEP_INTEGRATE_H

#include "step/batch.h"

/* Takes the batch through one step, and fills in what the step did. Lanes that are stuck to a
 * collider only ride it. */
void motes_batch_step(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants);

/* Changes the velocities as the forces do over a whole step, and nothing else. */
void motes_batch_kick(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants);

/* For bodies, which the solver has moved with no force from a rule where it gave no finite one.
 * Call it while they are as the step found them. */
void motes_batch_check_forces(motes_batch *batch, const motes_plan *plan,
                              const motes_step_constants *constants);

#endif
