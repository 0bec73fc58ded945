/* A world's colliders as the builder of a walkable surface takes them. */
#ifndef MOTES_IO_WALKABLE_LEVEL_H
#define MOTES_IO_WALKABLE_LEVEL_H

#include "base/vec3.h"
#include "io/util/array.h"
#include "io/walkable/recast.h"

#include <motes/io/navigation.h>

typedef enum motes_matter {
    MOTES_SHEET, /* it has no inside, and either side may be a floor */
    MOTES_SOLID,
    MOTES_HOLLOW /* a container, whose triangles have been turned to face its inside */
} motes_matter;

typedef struct motes_level_triangle {
    motes_vec3 corners[3];
    uint32_t collider; /* they lie in order of this */
    motes_matter matter;
} motes_level_triangle;

typedef struct motes_level_plane {
    motes_vec3 point, normal;
} motes_level_plane;

typedef struct motes_level {
    motes_array triangles;   /* motes_level_triangle */
    motes_array planes;      /* motes_level_plane */
    motes_array footprints;  /* motes_footprint */
    motes_vec3_range bounds; /* of the triangles; empty if there are none */
} motes_level;

/* `level` must be zeroed, and released whatever the result. A footprint is `spare` larger than its
 * collider all round. */
motes_status motes_level_gather(const motes_world *world, const motes_walkable_def *def,
                                float spare, motes_level *level);
void motes_level_release(motes_level *level);

static inline void motes_range_include(motes_vec3_range *range, motes_vec3 point) {
    range->min = vec3_min(point, range->min);
    range->max = vec3_max(point, range->max);
}

#endif
