#ifndef MOTES_WORLD_PREWARM_H
#define MOTES_WORLD_PREWARM_H

#include "world/emission.h"

/* Steps an emitter that is being added, alone, among the forces and colliders as they are now. */
void motes_prewarm(motes_world *world, motes_source *source);

#endif
