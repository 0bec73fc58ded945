/* From the pools into the solver. */
#ifndef MOTES_STEP_SOLVE_GATHER_H
#define MOTES_STEP_SOLVE_GATHER_H

#include "step/context.h"

/* Fills in an emitter's members. Its pool must have no gaps. */
void motes_gather_bodies(const motes_context *ctx, const motes_plan *plan,
                         const motes_emitter_state *emitter);

#endif
