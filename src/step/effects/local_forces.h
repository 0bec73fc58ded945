/* The forces of an effect that differ from one instance to the next.
 *
 * One with a place sees each particle in the frame of its instance. One with keyframes is
 * applied to each run of an instance's particles in turn, as it is at that instance's time. */
#ifndef MOTES_STEP_EFFECTS_LOCAL_FORCES_H
#define MOTES_STEP_EFFECTS_LOCAL_FORCES_H

#include "step/batch.h"

/* As motes_add_force_field, at the start of the world's `step`. */
void motes_add_field_of_instances(const motes_batch *batch, const motes_plan *plan,
                                  const motes_force_row *force, const motes_field_call *whole,
                                  uint64_t step);

/* As the kernel `drag`. */
void motes_drag_of_instances(const motes_batch *batch, const motes_plan *plan,
                             const motes_force_row *force, const motes_drag_span *whole);

#endif
