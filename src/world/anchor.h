/* Particles that are stuck to colliders. */
#ifndef MOTES_WORLD_ANCHOR_H
#define MOTES_WORLD_ANCHOR_H

#include "world/batch.h"

/* motes_batch_step for a batch that may have anchors: stuck lanes only ride their colliders. */
void motes_batch_step_free(motes_batch *batch, const motes_world *world,
                           const motes_dynamics *dynamics);

/* Frees every particle that is stuck to the collider. */
void motes_release_anchors(motes_world *world, uint64_t collider);

#endif
