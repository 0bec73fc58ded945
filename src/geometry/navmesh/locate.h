/* Finding the spot of a walkable surface that a point in space stands for. */
#ifndef MOTES_GEOMETRY_NAVMESH_LOCATE_H
#define MOTES_GEOMETRY_NAVMESH_LOCATE_H

#include "geometry/navmesh/navmesh.h"

/* A spot's remoteness is its distance in x and z, and half of how far it lies outside `heights`. So
 * a point high over a hill still means the ground right below it. */
typedef struct motes_nav_query {
    motes_xz at;
    motes_range heights;
    float limit;             /* of remoteness */
    bool is_strict;          /* a spot outside `heights` does not count at all */
    const uint32_t *regions; /* of each triangle; null if any will do */
    uint32_t region;

    motes_nav_spot found; /* its triangle is MOTES_NAV_NONE if there is none */
    uint32_t work;        /* triangles and rows of cells that were looked at */
} motes_nav_query;

/* Lowers `limit` to the remoteness of the nearest spot. Returns false if it gave up, with more than
 * `most_work` done. */
bool motes_nav_locate(const motes_navmesh *mesh, motes_nav_query *query, uint32_t most_work);

/* The same for one triangle. */
void motes_nav_consider(const motes_navmesh *mesh, motes_nav_query *query, uint32_t triangle);

#endif
