/* Sub-emitters: births at the events of a parent's particles, and in trails behind them. */
#ifndef MOTES_STEP_EMIT_SUB_EMITTERS_H
#define MOTES_STEP_EMIT_SUB_EMITTERS_H

#include "step/context.h"

/* What a parent's pool needs for a child with this peak def, as for motes_pool_grow. */
uint64_t motes_parent_components(const motes_emitter_def *child);

/* Call it when motes_read_step_events may be called on the parent. The pool must have room for its
 * whole capacity without closing gaps, which would spoil its own news. */
void motes_spawn_children(motes_context *ctx, motes_emitter_state *child, uint64_t *world_room);

/* Once all its children have been through that: adds the step to its particles' odometers. */
void motes_count_travel(const motes_plan *plan, motes_emitter_state *parent);

/* Between steps: fires the child's `birth` trigger for the parent's last `count` particles. Returns
 * how many were born. */
uint32_t motes_spawn_children_now(motes_context *ctx, motes_emitter_state *child, uint32_t count);

#endif
