#ifndef MOTES_WORLD_GEOMETRY_H
#define MOTES_WORLD_GEOMETRY_H

#include "world/state.h"

enum {
    MOTES_GEOMETRY_ARRAYS = 4,
    MOTES_SURFACE_TYPES =
        1 << MOTES_GEOMETRY_MESH | 1 << MOTES_GEOMETRY_HULL | 1 << MOTES_GEOMETRY_HEIGHTFIELD
};

/* The def's points, vectors, triangles and heights, with their sizes in bytes: 0 for a null one. */
void motes_geometry_arrays(const motes_geometry_def *def, const void *arrays[MOTES_GEOMETRY_ARRAYS],
                           uint64_t sizes[MOTES_GEOMETRY_ARRAYS]);

/* Points the def at arrays that lie one after another from `block`, for those with a size. */
void motes_geometry_place(motes_geometry_def *def, const char *block,
                          const uint64_t sizes[MOTES_GEOMETRY_ARRAYS]);

/* Finds the geometry that a def of `owner` names. `types` has a bit for each type that will do, and
 * `wanted` says them in words. */
motes_status motes_geometry_require(const motes_world *world, const char *owner,
                                    motes_geometry geometry, uint32_t types, const char *wanted,
                                    const motes_geometry_record **record);

static inline motes_vector_grid motes_vector_grid_of(const motes_geometry_def *def) {
    return (motes_vector_grid){(const float *)def->vectors,
                               {def->counts[0], def->counts[1], def->counts[2]},
                               {(float)(def->counts[0] - 1) / def->extent.x,
                                (float)(def->counts[1] - 1) / def->extent.y,
                                (float)(def->counts[2] - 1) / def->extent.z}};
}

#endif
