/* The births of a sub-emitter along the paths of its parent's particles, by rate and by distance.
 */
#ifndef MOTES_STEP_EMIT_TRAILS_H
#define MOTES_STEP_EMIT_TRAILS_H

#include "step/emit/birth_queue.h"
#include "step/emit/warp.h"

/* The part of the step in which a parent's particle of this instance, if any, may have children. */
motes_interval motes_child_window(const motes_birth_queue *queue, uint32_t instance);

/* Parents that died in the step trail up to their deaths. */
void motes_queue_trails(motes_birth_queue *queue);

/* Adds the step to the odometers of the parent's particles. Call it once all its sub-emitters have
 * spawned. */
void motes_count_travel(const motes_plan *plan, motes_emitter_state *parent);

#endif
