/* Making a walkable surface (motes/navigation.h) from a world's colliders, with Recast. */
#ifndef MOTES_IO_NAVIGATION_H
#define MOTES_IO_NAVIGATION_H

#include <motes/navigation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most cells that are searched for ground. A bare, level plane needs none. */
#define MOTES_MAX_WALKABLE_CELLS 150000000u

typedef struct motes_walkable_def {
    uint32_t size;
    /* Of the largest and least nimble walker, as in motes_agent_def. */
    float radius;      /* default 0.25 */
    float height;      /* default 1.8 */
    float step_height; /* default 0.4 */
    float max_slope;   /* radians. Default 45 degrees */
    float cell;        /* m. 0 (default) for the radius over 3.5, or over 2.5 in a large level */
    /* A plane has no end, so the surface covers this box and the other colliders, and a margin. It
     * is empty by default. */
    motes_vec3_range cover;
    uint64_t layers; /* as in motes_navigation_def. Default 1 */
} motes_walkable_def;

MOTES_API void motes_walkable_def_init(motes_walkable_def *def, size_t size);

/* 1 if this build has Recast. */
MOTES_API int motes_can_build_walkable(void);

/* Adds the surface to the world, for motes_world_set_navigation. It has an edge along each side of
 * a movable collider, so that the collider can close the way. Errors: ARGUMENT if there is no
 * ground or too much, MEMORY, UNSUPPORTED without Recast. */
MOTES_API motes_status motes_walkable_build(motes_world *world, const motes_walkable_def *def,
                                            motes_geometry *surface);

#ifdef __cplusplus
}
#endif
#endif
