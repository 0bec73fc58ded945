/* Files that hold a grid. Each reader fills the def's counts and array, in the arena. */
#ifndef MOTES_IO_IMPORT_GRID_FILES_H
#define MOTES_IO_IMPORT_GRID_FILES_H

#include "io/util/arena.h"
#include "io/util/common.h"

#include <motes/geometry.h>

/* Unreal's text format for vector fields. It gives the extent too, and the middle of its box.
 * The counts are of voxels, which motes_align_vector_grid turns into the core's nodes. */
motes_status motes_read_fga(motes_arena *arena, const char *path, motes_geometry_def *def,
                            motes_vec3 *middle);

/* A grey or tinted PNG, as heights from 0 to 1. */
motes_status motes_read_height_map(motes_arena *arena, const char *path, motes_geometry_def *def,
                                   float **heights);

#endif
