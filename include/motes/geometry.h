/* Meshes, point sets and grids, for emitters, colliders and forces to share. */
#ifndef MOTES_GEOMETRY_H
#define MOTES_GEOMETRY_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_geometry {
    uint64_t id;
} motes_geometry;

/* The most points, triangles or grid nodes in one geometry. */
#define MOTES_MAX_ELEMENTS 200000000u

typedef enum motes_geometry_type {
    MOTES_GEOMETRY_POINTS = 0, /* `points`, and if not null `vectors` as their velocities */
    MOTES_GEOMETRY_MESH = 1, /* `points` and `triangles`: a sheet with two sides, open or closed */
    MOTES_GEOMETRY_HULL = 2, /* the convex hull of `points`, which must not lie in one plane */
    /* counts[0] by counts[2] `heights`, x fastest, spread evenly over extent.x by extent.z and
     * centred on the origin. It is solid below. */
    MOTES_GEOMETRY_HEIGHTFIELD = 3,
    /* counts[0] by counts[1] by counts[2] `vectors`, x fastest and z slowest, from corner to corner
     * of a box of `extent` that is centred on the origin. */
    MOTES_GEOMETRY_VECTOR_GRID = 4,
    /* `points` and `triangles`, wound either way, where walkers' centres may be (navigation.h).
     * Edges that lie along each other in x and z, and within `seam` in y, are joined. */
    MOTES_GEOMETRY_WALKABLE = 5
} motes_geometry_type;

/* Each type reads only the fields that it names above. The arrays are copied. */
typedef struct motes_geometry_def {
    uint32_t size;
    uint32_t type;      /* a motes_geometry_type. Default MOTES_GEOMETRY_POINTS */
    uint32_t counts[3]; /* at least 2 each */
    motes_vec3 extent;  /* default 1, 1, 1 */
    uint64_t point_count, triangle_count;
    const motes_vec3 *points;
    const motes_vec3 *vectors;
    const uint32_t *triangles; /* three indices each, anticlockwise seen from outside */
    const float *heights;
    float seam; /* m. Default 0.5 */
} motes_geometry_def;

MOTES_API void motes_geometry_def_init(motes_geometry_def *def, size_t size);

/* Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_geometry_add(motes_world *world, const motes_geometry_def *def,
                                          motes_geometry *geometry);

/* The same for a MESH or WALKABLE of convex polygons. `def->triangles` holds the indices of each in
 * turn, and `def->triangle_count` is not read. Each of the `sizes` is at least 3. */
MOTES_API motes_status motes_geometry_add_polygons(motes_world *world,
                                                   const motes_geometry_def *def,
                                                   const uint32_t *sizes, size_t polygon_count,
                                                   motes_geometry *geometry);

/* Errors: NOT_FOUND, STATE while something uses it. */
MOTES_API motes_status motes_geometry_remove(motes_world *world, motes_geometry geometry);

#ifdef __cplusplus
}
#endif
#endif
