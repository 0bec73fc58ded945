/* The cells of a neighbour grid. */
#ifndef MOTES_KERNELS_CELLS_H
#define MOTES_KERNELS_CELLS_H

#include <stdint.h>

/* Points beyond this many cells from the origin share the last cell, and NaN takes the first. */
#define MOTES_FARTHEST_CELL 1073741824.0f

/* A cell's key is (offset + the sum of cell[axis] * strides[axis]) & mask. */
typedef struct motes_lattice {
    float cells_per_metre;
    uint32_t strides[3]; /* 1 along x; 0 along y if the grid is flat */
    uint32_t offset, mask;
} motes_lattice;

/* The points at places `first` up to `end`. */
typedef struct motes_run {
    uint32_t first, end;
} motes_run;

typedef struct motes_ball {
    float centre[3];
    float squared_radius;
} motes_ball;

/* Never falls as `metres` rises, whatever the rounding. */
static inline int32_t motes_grid_cell(const motes_lattice *lattice, float metres) {
    float cells = metres * lattice->cells_per_metre;
    cells = cells > -MOTES_FARTHEST_CELL ? cells : -MOTES_FARTHEST_CELL;
    cells = cells < MOTES_FARTHEST_CELL ? cells : MOTES_FARTHEST_CELL;
    int32_t whole = (int32_t)cells;
    return whole - (cells < (float)whole);
}

#endif
