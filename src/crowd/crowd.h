/* The memory in which agents choose their velocities. Walkers and birds take it in turn. */
#ifndef MOTES_CROWD_CROWD_H
#define MOTES_CROWD_CROWD_H

#include "base/memory.h"
#include "kernels/walking.h"
#include "spatial/grid.h"

typedef struct motes_crowd {
    void *rows; /* a cache line for each agent */
    float *position[3];
    void *choices;          /* half a line for each */
    float *stops[2];        /* where each walker means to stop, in x and z */
    motes_xz *second_edges; /* for walkers with MOTES_IN_CORNER, whose rows hold the first */
    void *grid_space;
    uint32_t count;
    float dt; /* s */
} motes_crowd;

/* Lays the arrays out in `block`, which may be null, and returns its size: about 160 bytes an
 * agent. */
static inline size_t motes_crowd_place(motes_crowd *crowd, void *block, uint32_t capacity) {
    const size_t column = ((size_t)capacity + MOTES_GROUP) * sizeof(float);
    size_t used = 0;
    crowd->rows = motes_carve((char *)block, &used, column << MOTES_ROW_SHIFT);
    for (size_t axis = 0; axis < 3; axis++) {
        crowd->position[axis] = (float *)motes_carve((char *)block, &used, column);
    }
    crowd->choices = motes_carve((char *)block, &used, 8 * column);
    crowd->stops[0] = (float *)motes_carve((char *)block, &used, column);
    crowd->stops[1] = (float *)motes_carve((char *)block, &used, column);
    crowd->second_edges = (motes_xz *)motes_carve((char *)block, &used, 2 * column);
    crowd->grid_space = motes_carve((char *)block, &used, motes_grid_workspace(capacity));
    return used;
}

static inline size_t motes_crowd_workspace(uint32_t capacity) {
    motes_crowd crowd;
    return motes_crowd_place(&crowd, NULL, capacity);
}

#endif
