/* The empty space in which particles can glide without being swept. */
#ifndef MOTES_WORLD_FENCE_H
#define MOTES_WORLD_FENCE_H

#include "world/dynamics.h"

/* Fills in what the colliders mean to `dynamics`. */
void motes_fence_derive(motes_dynamics *dynamics, const motes_world *world, float max_radius);

#endif
