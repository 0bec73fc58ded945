/* Particles that are stuck to colliders. */
#ifndef MOTES_WORLD_ANCHOR_H
#define MOTES_WORLD_ANCHOR_H

#include "world/batch.h"

/* motes_batch_step for a batch that may have anchors: stuck lanes only ride their colliders. */
void motes_batch_step_free(motes_batch *batch, const motes_world *world,
                           const motes_dynamics *dynamics);

/* Frees every particle that is stuck to the collider. */
void motes_release_anchors(motes_world *world, uint64_t collider);

/* Around a call that may teleport a collider, so that what is stuck to it goes too. The handle may
 * be that of anything. */
motes_collider_def motes_note_pose(const motes_world *world, uint64_t handle);
void motes_carry_anchors(motes_world *world, uint64_t handle, const motes_collider_def *before);

#endif
