/* Sub-emitters: births at the events of a parent's particles, and in trails behind them. */
#ifndef MOTES_STEP_EMIT_SUB_EMITTERS_H
#define MOTES_STEP_EMIT_SUB_EMITTERS_H

#include "step/context.h"

/* What a parent's pool needs for a child with this peak def, as for motes_pool_grow. */
uint64_t motes_parent_components(const motes_emitter_def *child);

/* Gives a sub-emitter its births for the step that has just been taken. Call it when
 * motes_read_step_events may be called on the parent. The child's whole capacity must fit in its
 * pool without closing gaps, which would lose its own events. */
void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room);

/* Between steps: fires the child's `birth` trigger for the parent's last `count` particles. Returns
 * how many were born. */
uint32_t motes_spawn_children_now(motes_context *ctx, motes_emitter_state *child, uint32_t count);

#endif
