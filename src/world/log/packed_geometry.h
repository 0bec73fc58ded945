/* Geometry with no pointers, as replay logs and snapshots hold it: this, and then its arrays. */
#ifndef MOTES_WORLD_LOG_PACKED_GEOMETRY_H
#define MOTES_WORLD_LOG_PACKED_GEOMETRY_H

#include "objects/geometry.h"

typedef struct motes_packed_geometry {
    uint32_t type, counts[3];
    motes_vec3 extent;
    uint32_t has_vectors;
    uint64_t point_count, triangle_count;
} motes_packed_geometry;

/* The arrays that follow it are the record's `block`. */
motes_packed_geometry motes_geometry_pack(const motes_geometry_record *record);

/* A def whose arrays lie in the packed bytes, or in an aligned copy of them. */
typedef struct motes_unpacked_geometry {
    motes_geometry_def def;
    void *copy;
    size_t copy_size;
} motes_unpacked_geometry;

/* Checks only that the bytes hold the arrays. Errors: FORMAT, MEMORY. */
motes_status motes_geometry_unpack(const char *bytes, size_t size, const motes_allocator *allocator,
                                   motes_unpacked_geometry *unpacked);
void motes_unpacked_geometry_release(motes_unpacked_geometry *unpacked,
                                     const motes_allocator *allocator);

#endif
