/* The grid of a walkable surface. */
#ifndef MOTES_GEOMETRY_NAVMESH_CELLS_H
#define MOTES_GEOMETRY_NAVMESH_CELLS_H

#include "geometry/navmesh/navmesh.h"

/* Cells from x and z up to and including `last_x` and `last_z`. */
typedef struct motes_nav_cells {
    uint32_t x, z, last_x, last_z;
} motes_nav_cells;

/* Each triangle is listed wherever it comes within the surface's skin. On failure, the grid may
 * hold blocks to be released. */
motes_status motes_nav_grid_build(motes_navmesh *mesh, const motes_allocator *allocator);
void motes_nav_grid_release(motes_nav_grid *grid, const motes_allocator *allocator);

/* Those that hold the rectangle, or else the nearest. */
motes_nav_cells motes_nav_cells_of(const motes_nav_grid *grid, motes_xz min, motes_xz max);

/* Runs a block for each triangle that a row's cells list from `x` to `last_x`. One may come twice.
 */
#define MOTES_FOR_NAV_ROW(item, grid, x, last_x, z)                                                \
    for (const uint32_t *(item) = (grid)->items + (grid)->starts[(z) * (grid)->width + (x)];       \
         (item) < (grid)->items + (grid)->starts[(z) * (grid)->width + (last_x) + 1]; (item)++)

#endif
