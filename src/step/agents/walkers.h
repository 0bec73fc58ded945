/* Steering walkers: their goals, and their way to and from the crowd's rows. */
#ifndef MOTES_STEP_AGENTS_WALKERS_H
#define MOTES_STEP_AGENTS_WALKERS_H

#include "crowd/crowd.h"
#include "step/context.h"

void motes_steer_walkers(const motes_context *ctx, motes_crowd crowd);

#endif
