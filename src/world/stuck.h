/* Particles that are stuck to a collider, when the host removes or teleports it. */
#ifndef MOTES_WORLD_STUCK_H
#define MOTES_WORLD_STUCK_H

#include <motes/collider.h>

/* Frees every particle that is stuck to the collider. */
void motes_release_stuck(motes_world *world, uint64_t collider);

/* A collider's present def, to be taken before a call that may teleport it. If the handle is not a
 * collider's, the def is all zeros. */
motes_collider_def motes_note_pose(const motes_world *world, uint64_t handle);

/* After that call, moves what is stuck to the collider along with it. */
void motes_carry_stuck(motes_world *world, uint64_t handle, const motes_collider_def *before);

#endif
