/* The stage of a pass that shares the tiles of all the pools among the threads. */
#ifndef MOTES_STEP_TILES_H
#define MOTES_STEP_TILES_H

#include "step/plan/planner.h"

void motes_step_tiles(motes_context *ctx, const motes_pass *pass);

#endif
