/* The memory in which agents choose their velocities. Walkers and birds take it in turn. */
#ifndef MOTES_CROWD_CROWD_H
#define MOTES_CROWD_CROWD_H

#include "base/memory.h"
#include "kernels/walking.h"
#include "spatial/grid.h"

/* The walkers who rest at one goal. These are sums of whole numbers, so threads may add to them in
 * any order. */
typedef struct motes_gathering {
    uint64_t settled, keys;     /* their number, and the sum of their goals' hashes */
    uint64_t comers, onward[2]; /* those who are coming up, and their directions to the goal */
    uint64_t flow;              /* the speeds at which the settled make room */
} motes_gathering;

static inline size_t motes_gathering_count(uint32_t walkers) {
    return walkers < 4096 ? walkers + 1 : 4096;
}

typedef struct motes_crowd {
    void *rows; /* a cache line for each agent */
    float *position[3];
    void *choices;          /* half a line for each */
    float *stops[2];        /* where each walker means to stop, in x and z */
    motes_xz *second_edges; /* for walkers with MOTES_IN_CORNER, whose rows hold the first */
    void *grid_space;
    uint32_t count;
    float dt;                    /* s */
    motes_gathering *gatherings; /* a hash table */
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
    crowd->gatherings = (motes_gathering *)motes_carve(
        (char *)block, &used, motes_gathering_count(capacity) * sizeof(motes_gathering));
    crowd->grid_space = motes_carve((char *)block, &used, motes_grid_workspace(capacity));
    return used;
}

static inline size_t motes_crowd_workspace(uint32_t capacity) {
    motes_crowd crowd;
    return motes_crowd_place(&crowd, NULL, capacity);
}

#endif
