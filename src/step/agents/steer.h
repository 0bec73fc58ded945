/* The stage of a step that sets each agent's velocity. */
#ifndef MOTES_STEP_AGENTS_STEER_H
#define MOTES_STEP_AGENTS_STEER_H

#include "step/context.h"

/* The world must have had agents. */
void motes_steer(motes_context *ctx);

#endif
