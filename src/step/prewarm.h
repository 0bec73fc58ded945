/* Running some emitters through the seconds before the present, with the world's own pass. */
#ifndef MOTES_STEP_PREWARM_H
#define MOTES_STEP_PREWARM_H

#include "step/context.h"

uint64_t motes_prewarm_steps(const motes_context *ctx, double seconds);

/* Runs each emitter for its `prewarm_steps`, and clears them. None before the place `first` may
 * have any, or be the parent of one that has. */
void motes_prewarm_from(motes_context *ctx, uint32_t first);

#endif
