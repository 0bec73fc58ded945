/* The exact sweep of one path against a mesh. */
#ifndef MOTES_GEOMETRY_SWEEP_H
#define MOTES_GEOMETRY_SWEEP_H

#include "geometry/probe.h"

/* As motes_mesh_sweep, for lane `i`. If `list` is not null, it has every triangle within the radius
 * and MOTES_MESH_MARGIN tolerances of the path. */
void motes_sweep_lane(const motes_mesh *mesh, const motes_kernels *kernels, motes_paths *paths,
                      uint32_t i, const motes_shortlist *list);

#endif
