/* Planning the births of a pass: how many in each step, with which ids, and whether they fit. */
#ifndef MOTES_STEP_EMIT_SCHEDULE_H
#define MOTES_STEP_EMIT_SCHEDULE_H

#include "step/context.h"

/* Plans the births of up to `steps` steps, and returns how many steps that covers. It stops before
 * a step whose births would fit only if others had died, since deaths are not known yet. */
uint32_t motes_plan_births(motes_context *ctx, uint32_t steps, uint64_t *world_room);

/* The most births that motes_plan_births will plan for the emitter in the next `steps` steps. */
uint64_t motes_births_due(const motes_context *ctx, const motes_emitter_state *emitter,
                          uint32_t steps);

/* Cuts the run down to `room`, gives it its ids and random counters, and counts it. */
void motes_admit_births(motes_context *ctx, motes_emitter_state *emitter, motes_birth_run *run,
                        uint64_t room);

/* The same during a pass, with the room that there was when the pass began. A pool with no limit
 * grows to fit. */
void motes_admit_in_pass(motes_context *ctx, motes_emitter_state *emitter, motes_birth_run *run,
                         uint64_t *world_room);

#endif
