/* The forces of an effect that differ from one instance to the next.
 *
 * One with a place sees each particle in the frame of its instance. One with keyframes is applied
 * in turn to each run of particles whose instances share a clock, as it is at that clock's time. */
#ifndef MOTES_STEP_EFFECTS_LOCAL_FORCES_H
#define MOTES_STEP_EFFECTS_LOCAL_FORCES_H

#include "step/batch.h"

/* The pose of each lane's instance. The first force to need it fills it for the others. */
typedef struct motes_lane_frames {
    bool is_filled; /* must be false for each new batch or moment */
    float position[3][MOTES_BATCH];
    float x[3][MOTES_BATCH], y[3][MOTES_BATCH], z[3][MOTES_BATCH]; /* the basis */
} motes_lane_frames;

/* As motes_add_force_field, at the start of the world's `step`. */
void motes_add_field_of_instances(const motes_batch *batch, const motes_plan *plan,
                                  motes_lane_frames *frames, const motes_force_row *force,
                                  const motes_field_call *whole, uint64_t step);

/* As the kernel `drag`. */
void motes_drag_of_instances(const motes_batch *batch, const motes_plan *plan,
                             motes_lane_frames *frames, const motes_force_row *force,
                             const motes_drag_span *whole);

#endif
