/* A pass: one or more steps, taken in a single trip through memory. */
#ifndef MOTES_STEP_PASS_H
#define MOTES_STEP_PASS_H

#include "step/context.h"

/* Takes at least one and at most `steps` steps in a single pass over memory, and returns how many.
 * Call it in the standard floating-point mode. */
uint32_t motes_run_pass(motes_context *ctx, uint64_t steps);

#endif
