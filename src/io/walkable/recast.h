/* The walkable triangles of one tile of a level, by Recast's own sequence of steps. */
#ifndef MOTES_IO_WALKABLE_RECAST_H
#define MOTES_IO_WALKABLE_RECAST_H

#include <motes/collider.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The box that a movable collider stands in. */
typedef struct motes_footprint {
    motes_vec3 corners[4];
    float bottom, top;
} motes_footprint;

/* Counts are of cells, or of layers for heights. */
typedef struct motes_recast_tile {
    motes_vec3 min, max; /* with the border */
    int width, depth, border;
    float cell, layer;
    int radius, height, climb;
    const motes_vec3 *corners; /* three for each triangle */
    const uint8_t *is_floor;   /* for each triangle */
    size_t count;
    const motes_footprint *footprints;
    size_t footprint_count;
} motes_recast_tile;

/* False if Recast gave up, for want of memory or of room in its 16-bit indices. */
bool motes_recast(const motes_recast_tile *tile, motes_triangle_callback *callback, void *user);

#ifdef __cplusplus
}
#endif
#endif
