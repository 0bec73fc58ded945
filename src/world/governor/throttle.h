/* Turning the governor's cutoff into a share of each emitter's births. */
#ifndef MOTES_WORLD_GOVERNOR_THROTTLE_H
#define MOTES_WORLD_GOVERNOR_THROTTLE_H

#include "step/emitter_state.h"

/* Call after each frame, with the part of its measured cost that went to step callbacks. */
void motes_govern(motes_world *world, const motes_frame *frame, double callback_seconds);

/* Sets the share of its births that an emitter keeps, and logs a change. */
void motes_set_throttle(motes_world *world, motes_emitter_state *emitter, float throttle);

/* Emitters that are added from now on keep all their births above `priority`, `share` of them at
 * it, and none below it. A share of 1 thins nothing at any priority. */
void motes_set_thinning(motes_world *world, int32_t priority, float share);

/* For a new emitter. What its `parent`, which may be null, has lost already counts toward its
 * share. */
float motes_first_throttle(const motes_world *world, const motes_emitter_state *parent,
                           int32_t priority);

#endif
