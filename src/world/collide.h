#ifndef MOTES_WORLD_COLLIDE_H
#define MOTES_WORLD_COLLIDE_H

#include "world/batch.h"

/* Replaces each lane's straight path from state.start to state.x with one that respects the
 * colliders, and sets batch->hit. */
void motes_collide(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                   const motes_lanes acceleration[3]);

#endif
