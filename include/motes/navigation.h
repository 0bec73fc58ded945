/* Routes for walkers (crowd.h) over a walkable surface.
 *
 * The surface is a WALKABLE geometry, whose edges keep a walker's radius from the walls. An engine
 * can give its own, and <motes/io/navigation.h> makes one from the colliders. */
#ifndef MOTES_NAVIGATION_H
#define MOTES_NAVIGATION_H

#include <motes/collider.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most triangles in a WALKABLE geometry. */
#define MOTES_MAX_WALKABLE_TRIANGLES 2000000u

typedef struct motes_navigation_def {
    uint32_t size;
    /* The triangles that the search for routes may visit in a step, beside one for each walker.
     * Default 16384 */
    uint32_t work;
    motes_geometry surface;
    uint64_t layers;     /* colliders that are on any of these can bar a route. Default 1 */
    motes_vec3 position; /* moves the surface */
} motes_navigation_def;

MOTES_API void motes_navigation_def_init(motes_navigation_def *def, size_t size);

/* From now on the surface stands for the colliders that are still and not `movable`. Any other, and
 * any that is added or changed later, is an obstacle: walkers step round it, and while it rests
 * across a whole edge between two triangles, routes avoid that edge. A null def turns navigation
 * off. Errors: ARGUMENT, MEMORY, UNSUPPORTED in a 2D world. */
MOTES_API motes_status motes_world_set_navigation(motes_world *world,
                                                  const motes_navigation_def *def);

/* Set def->size before reading. Errors: NOT_FOUND if navigation is off. */
MOTES_API motes_status motes_world_get_navigation(const motes_world *world,
                                                  motes_navigation_def *def);

typedef struct motes_navigation_stats {
    uint32_t size;
    uint32_t triangles;
    uint32_t closed_edges; /* by obstacles, in the latest step */
    uint32_t fields;       /* goals whose routes are shared */
    uint32_t routes, work; /* given out, and triangles visited, in the latest step */
} motes_navigation_stats;

/* Set stats->size first. All are 0 while navigation is off. */
MOTES_API motes_status motes_world_get_navigation_stats(const motes_world *world,
                                                        motes_navigation_stats *stats);

/* A sheet is a MESH, which has no inside. */
typedef void motes_collider_callback(void *user, const motes_collider_def *def, int is_sheet);

/* For a builder of surfaces: gives each collider that is on any of the `layers` and does not kill.
 * One that moves has `movable` set, and is given again for each of its keyed positions and
 * rotations. The callback must not change the world. */
MOTES_API void motes_navigation_colliders(const motes_world *world, uint64_t layers,
                                          motes_collider_callback *callback, void *user);

#ifdef __cplusplus
}
#endif
#endif
