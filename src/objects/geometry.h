/* Meshes, point sets and grids, as the world keeps them. */
#ifndef MOTES_OBJECTS_GEOMETRY_H
#define MOTES_OBJECTS_GEOMETRY_H

#include "kernels/field.h"
#include "objects/object.h"

#include <motes/geometry.h>

typedef struct motes_geometry_record {
    motes_object object;
    motes_geometry_def
        def; /* its arrays lie in `block`; those that its type does not read are null */
    void *block;
    size_t block_size;
    struct motes_mesh *mesh;       /* null but for MOTES_SURFACE_TYPES */
    struct motes_navmesh *navmesh; /* null but for a walkable surface */
} motes_geometry_record;

enum {
    MOTES_GEOMETRY_ARRAYS = 4,
    MOTES_SURFACE_TYPES =
        1 << MOTES_GEOMETRY_MESH | 1 << MOTES_GEOMETRY_HULL | 1 << MOTES_GEOMETRY_HEIGHTFIELD
};

extern const motes_kind motes_geometry_kind;

static inline bool motes_has_triangles(const motes_geometry_def *def) {
    return def->type == MOTES_GEOMETRY_MESH || def->type == MOTES_GEOMETRY_WALKABLE;
}

/* Checks the arrays, copies them into a zeroed record, and builds its mesh. */
motes_status motes_geometry_build(motes_geometry_record *record, const motes_geometry_def *def,
                                  const motes_allocator *allocator);

void motes_geometry_release(motes_geometry_record *record, const motes_allocator *allocator);

/* Finds the geometry that a def of `owner` names. `types` has a bit for each type that will do, and
 * `wanted` says them in words. */
motes_status motes_geometry_require(const motes_object_list *geometries, const char *owner,
                                    motes_geometry geometry, uint32_t types, const char *wanted,
                                    const motes_geometry_record **record);

/* The def's points, vectors, triangles and heights, with their sizes in bytes: 0 for a null one. */
void motes_geometry_arrays(const motes_geometry_def *def, const void *arrays[MOTES_GEOMETRY_ARRAYS],
                           uint64_t sizes[MOTES_GEOMETRY_ARRAYS]);

/* Points the def at arrays that lie one after another from `block`, for those with a size. */
void motes_geometry_place(motes_geometry_def *def, const char *block,
                          const uint64_t sizes[MOTES_GEOMETRY_ARRAYS]);

/* A vector grid as the kernels take it. */
static inline motes_vector_grid motes_vector_grid_of(const motes_geometry_def *def) {
    return (motes_vector_grid){(const float *)def->vectors,
                               {def->counts[0], def->counts[1], def->counts[2]},
                               {(float)(def->counts[0] - 1) / def->extent.x,
                                (float)(def->counts[1] - 1) / def->extent.y,
                                (float)(def->counts[2] - 1) / def->extent.z}};
}

#endif
