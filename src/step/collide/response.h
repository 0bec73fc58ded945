/* What becomes of a particle that a sweep has found to hit a collider. */
#ifndef MOTES_STEP_COLLIDE_RESPONSE_H
#define MOTES_STEP_COLLIDE_RESPONSE_H

#include "step/collide/sweep_state.h"

/* Bounces, sticks or kills the lanes that a sweep has hit, and notes that in their batch. */
void motes_respond(motes_sweeping *sweeping);

#endif
