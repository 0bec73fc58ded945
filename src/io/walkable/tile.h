/* The walkable surface of one square of a level. */
#ifndef MOTES_IO_WALKABLE_TILE_H
#define MOTES_IO_WALKABLE_TILE_H

#include "base/xz.h"
#include "io/walkable/level.h"

enum {
    MOTES_TILE_CELLS = 256 /* along each side */
};

typedef struct motes_tiling {
    const motes_walkable_def *def;
    const motes_level *level;
    motes_vec3_range bounds;
    float cell;
    int border;           /* cells that a tile sees beyond its own */
    int64_t width, depth; /* in cells */
} motes_tiling;

/* Whether planes are all that there is in a tile with no triangle. It then takes no time. */
bool motes_is_bare(const motes_tiling *tiling, int64_t x, int64_t z);

/* Appends three motes_vec3 for each triangle of the tile whose first cell is at `x` and `z`.
 * `members` are the places of the level's triangles that may lie in it, in order. */
motes_status motes_build_tile(const motes_tiling *tiling, int64_t x, int64_t z,
                              const uint32_t *members, size_t count, motes_array *corners);

#endif
