/* Prewarming: running some emitters through the seconds before the present, so that an effect
 * starts out full. It uses the world's own pass. */
#ifndef MOTES_STEP_PREWARM_H
#define MOTES_STEP_PREWARM_H

#include "step/context.h"

/* The whole number of steps nearest to `seconds`. */
uint64_t motes_prewarm_steps(const motes_context *ctx, double seconds);

/* Runs each emitter for its `prewarm_steps`, and clears them. None before the place `first` may
 * have any, or be the parent of one that has. */
void motes_prewarm_from(motes_context *ctx, uint32_t first);

#endif
