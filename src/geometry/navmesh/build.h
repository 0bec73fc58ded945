/* Making a walkable surface from loose triangles. */
#ifndef MOTES_GEOMETRY_NAVMESH_BUILD_H
#define MOTES_GEOMETRY_NAVMESH_BUILD_H

#include "geometry/navmesh/navmesh.h"

#include <motes/geometry.h>

/* From a def whose indices and values have been checked. On failure, `*mesh` may be left for
 * motes_navmesh_destroy. Errors: ARGUMENT, MEMORY. */
motes_status motes_navmesh_create(const motes_geometry_def *def, const motes_allocator *allocator,
                                  motes_navmesh **made);

/* `mesh` may be null. */
void motes_navmesh_destroy(motes_navmesh *mesh, const motes_allocator *allocator);

#endif
