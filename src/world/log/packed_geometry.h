/* Geometry as logs and snapshots hold it: a word that says whether it has vectors, the tagged
 * fields of its def, and then its arrays. */
#ifndef MOTES_WORLD_LOG_PACKED_GEOMETRY_H
#define MOTES_WORLD_LOG_PACKED_GEOMETRY_H

#include "base/tagged.h"
#include "objects/geometry.h"

/* Writes all but the arrays, which are the record's `block`, and returns how many bytes that took.
 */
size_t motes_geometry_pack(const motes_geometry_record *record, char head[MOTES_MOST_ENCODED]);

/* A def whose arrays lie in the packed bytes, or in an aligned copy of them. */
typedef struct motes_unpacked_geometry {
    motes_geometry_def def;
    void *copy;
    size_t copy_size;
} motes_unpacked_geometry;

/* Checks only that the bytes hold the arrays. Errors: FORMAT, UNSUPPORTED, MEMORY. */
motes_status motes_geometry_unpack(motes_bytes from, const motes_allocator *allocator,
                                   motes_unpacked_geometry *unpacked);
void motes_unpacked_geometry_release(motes_unpacked_geometry *unpacked,
                                     const motes_allocator *allocator);

#endif
