/* Arguments of the kernels that find the parts of a mesh that a path can reach. */
#ifndef MOTES_KERNELS_CULL_H
#define MOTES_KERNELS_CULL_H

#include "base/lanes.h"

/* No triangle affects a path that stays more than its radius and this many tolerances away. */
#define MOTES_MESH_MARGIN 8.0f
/* Half a cell, and more than the rounding of a position in cells. */
#define MOTES_CELL_MARGIN 0.51f

enum {
    MOTES_BRANCHES = 8
};

/* Cubic cells over a mesh. A cell that holds k is the middle of an empty cube 2k - 1 cells wide. */
typedef struct motes_clearance {
    float min[3], max[3]; /* of all that can affect a particle */
    float origin[3];
    float cells_per_metre;
    float last[3];    /* the highest cell number along each axis */
    float strides[3]; /* whole numbers */
    float least_tolerance;
    const uint8_t *cells;
} motes_clearance;

/* The lower corners of a node's boxes, then the upper ones. An unused box is inside out. */
typedef struct motes_boxes {
    float planes[6][MOTES_BRANCHES];
} motes_boxes;

/* A thick path. It crosses plane p at the fraction (p - origin) * inverse. */
typedef struct motes_ray {
    uint32_t front[3], back[3]; /* the rows of `planes` by which it enters and leaves */
    float front_origin[3], back_origin[3];
    float inverse[3]; /* finite */
    float limit;
} motes_ray;

#endif
