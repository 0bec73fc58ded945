/* The last stage of a round: it counts the steps and the dead, and moves the keyframes on. */
#ifndef MOTES_STEP_RETIRE_H
#define MOTES_STEP_RETIRE_H

#include "step/plan/planner.h"

void motes_retire_round(motes_context *ctx, motes_pass *pass);

#endif
