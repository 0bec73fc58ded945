/* The stage of a pass that hands what has happened to sub-emitters and to the host. */
#ifndef MOTES_STEP_EVENTS_DISPATCH_H
#define MOTES_STEP_EVENTS_DISPATCH_H

#include "step/plan/planner.h"

/* Call it after the tiles have been stepped. A pass with events has only one step. */
void motes_dispatch_events(motes_context *ctx, motes_pass *pass);

#endif
