/* The free region: a space that no collider reaches into. Fused flight steps the particles
 * that stay inside it without any sweep. */
#ifndef MOTES_STEP_PLAN_FREE_REGION_H
#define MOTES_STEP_PLAN_FREE_REGION_H

#include "step/plan/constants.h"

/* Fills in the free region, and all else in `constants` that follows from the colliders. Of the
 * regions that would do, it picks one with much space around the point `seed`. */
void motes_derive_free_region(motes_step_constants *constants, const motes_plan *plan,
                              float max_radius, motes_vec3 seed);

#endif
