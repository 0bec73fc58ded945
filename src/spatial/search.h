/* Exact searches of a grid. */
#ifndef MOTES_SPATIAL_SEARCH_H
#define MOTES_SPATIAL_SEARCH_H

#include "spatial/grid.h"

#include <motes/neighbors.h>

uint32_t motes_count_within(const motes_grid *grid, const motes_kernels *kernels, motes_vec3 centre,
                            float radius);

/* Lists the nearest `most` within radius.max in order, without ids, and returns how many. The
 * search starts at radius.min, and widens until it has them. */
uint32_t motes_find_nearest(const motes_grid *grid, const motes_kernels *kernels, motes_vec3 centre,
                            motes_range radius, uint32_t most, motes_neighbor *found);

#endif
