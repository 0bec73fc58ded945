#ifndef MOTES_WORLD_RESPONSE_H
#define MOTES_WORLD_RESPONSE_H

#include "world/sweep.h"

/* Bounces, sticks or kills the lanes that a sweep has hit, and notes that in their batch. */
void motes_respond(motes_sweeping *c);

#endif
