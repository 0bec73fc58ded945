/* The empty space in which particles can glide without being swept. */
#ifndef MOTES_STEP_PLAN_FREE_REGION_H
#define MOTES_STEP_PLAN_FREE_REGION_H

#include "step/plan/constants.h"

/* Fills in what the colliders mean to `constants`. */
void motes_derive_free_region(motes_step_constants *constants, const motes_plan *plan,
                              float max_radius, motes_vec3 seed);

#endif
