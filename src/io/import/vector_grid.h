/* Lays a scene's vector grid out as the core takes it: along the axes, with nodes on its faces. */
#ifndef MOTES_IO_IMPORT_VECTOR_GRID_H
#define MOTES_IO_IMPORT_VECTOR_GRID_H

#include "io/util/common.h"

#include <motes/geometry.h>

/* If `has_voxels`, each of the def's vectors holds at the centre of a voxel, and the outermost hold
 * up to the box's faces. `rotation` turns the box about its middle, and the vectors with it.
 *
 * The result is exact for quarter turns, and resampled for others. The def may be left with new
 * vectors; free() `*made`, also after a failure. Errors: MEMORY, FORMAT for too many nodes. */
motes_status motes_align_vector_grid(motes_geometry_def *def, bool has_voxels, motes_quat rotation,
                                     motes_vec3 **made);

#endif
