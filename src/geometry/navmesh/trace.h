/* Moving over a walkable surface, from triangle to triangle. */
#ifndef MOTES_GEOMETRY_NAVMESH_TRACE_H
#define MOTES_GEOMETRY_NAVMESH_TRACE_H

#include "geometry/navmesh/navmesh.h"

typedef struct motes_nav_trace {
    motes_nav_spot end;
    uint32_t edge;    /* of that triangle, which stopped it; or MOTES_NAV_NONE if it got there */
    uint32_t crossed; /* triangles */
} motes_nav_trace;

/* Goes straight toward `to`. Walls stop it, and so do the edges that have a bit in their triangle's
 * byte of `closed`, which may be null. */
motes_nav_trace motes_nav_trace_line(const motes_navmesh *mesh, const uint8_t *closed,
                                     motes_nav_spot from, motes_xz to);

/* The same, but it slides along walls. */
motes_nav_spot motes_nav_slide(const motes_navmesh *mesh, motes_nav_spot from, motes_xz to);

/* Finds the two nearest walls that face the spot within `range`. Each is the way from the wall to
 * the spot, and at least the skin long; or 0. Returns a distance within which there is no wall. */
float motes_nav_walls(const motes_navmesh *mesh, motes_nav_spot spot, float range,
                      motes_xz walls[2]);

#endif
