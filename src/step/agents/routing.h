/* The stage of a step that gives routes to the walkers who need them. */
#ifndef MOTES_STEP_AGENTS_ROUTING_H
#define MOTES_STEP_AGENTS_ROUTING_H

#include "step/context.h"

/* It stops when the step's work is done, and the next step goes on from there. */
void motes_find_routes(const motes_context *ctx, uint32_t walkers);

#endif
