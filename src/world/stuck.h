/* Particles that are stuck to a collider, when the host removes or teleports it. */
#ifndef MOTES_WORLD_STUCK_H
#define MOTES_WORLD_STUCK_H

#include <motes/collider.h>

/* Frees every particle that is stuck to the collider. */
void motes_release_stuck(motes_world *world, uint64_t collider);

/* Around a call that may teleport a collider, so that what is stuck to it goes too. The handle may
 * be that of anything. */
motes_collider_def motes_note_pose(const motes_world *world, uint64_t handle);
void motes_carry_stuck(motes_world *world, uint64_t handle, const motes_collider_def *before);

#endif
