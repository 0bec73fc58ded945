/* Feeling for the ground among the colliders, as they stand at the end of the step. */
#ifndef MOTES_STEP_AGENTS_GROUND_H
#define MOTES_STEP_AGENTS_GROUND_H

#include "crowd/stature.h"
#include "step/plan/plan.h"

typedef struct motes_ground {
    const motes_plan *plan;
    const motes_stature *stature;
    uint64_t layers;
    const uint32_t *rows; /* the colliders to try, or null for the first `count` */
    uint32_t count;
} motes_ground;

typedef struct motes_foothold {
    const motes_collider_row *collider; /* null if there is nothing */
    float y;
    bool is_walkable;
} motes_foothold;

/* The highest point between two heights. The probe is as wide as a foot, so it bridges cracks. */
motes_foothold motes_find_foothold(const motes_ground *ground, motes_xz at, float top,
                                   float bottom);

/* The height at which a sphere that drops from `top` comes to rest over `foot`. An edge that is
 * more than a step up does not hold it. */
float motes_resting_height(const motes_ground *ground, motes_vec3 foot, float radius, float top);

/* Whether a point is inside a bounded collider, or nearer to it than `radius`. Of meshes, only a
 * hull has an inside. */
bool motes_is_within(const motes_collider_row *row, const motes_kernels *kernels, motes_vec3 point,
                     float radius);

#endif
