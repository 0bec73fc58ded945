/* Collisions in a world with a locked axis, where a surface is its cut by the particle's plane. */
#ifndef MOTES_STEP_COLLIDE_FLAT_H
#define MOTES_STEP_COLLIDE_FLAT_H

#include "step/collide/sweep_state.h"

/* Whether any of a collider moves along the locked axis, by more than rounding. */
bool motes_leaves_plane(const motes_placed *placed, int axis);

/* Restates a sweep's hits within the plane. */
void motes_flatten_hits(motes_sweeping *sweeping);

/* Call it after the response. What comes next must follow the surface, and not its cut. */
void motes_unflatten_rides(motes_sweeping *sweeping);

/* The move within the plane that keeps a particle on a surface that takes it from `at` by `shift`.
 * It is for the rides that no sweep checks. */
motes_vec3 motes_ride_in_plane(const motes_plan *plan, const motes_placed *placed, motes_vec3 at,
                               motes_vec3 shift, float radius);

#endif
