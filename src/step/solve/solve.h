/* The stage of a step that solves contacts and links. It takes the bodies out of their pools,
 * and leaves a solution that replaces their motion when the tiles are stepped. */
#ifndef MOTES_STEP_SOLVE_SOLVE_H
#define MOTES_STEP_SOLVE_SOLVE_H

#include "step/context.h"

/* Sets each emitter's `solved`. The world must have a solver. */
void motes_solve_bodies(motes_context *ctx, const motes_plan *plan);

#endif
