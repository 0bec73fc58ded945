/* Steering birds: their goals, and their way to and from the flock's rows. */
#ifndef MOTES_STEP_AGENTS_BIRDS_H
#define MOTES_STEP_AGENTS_BIRDS_H

#include "crowd/crowd.h"
#include "step/context.h"

void motes_steer_birds(const motes_context *ctx, motes_crowd crowd);

#endif
