/* Arguments of the kernels that choose birds' velocities, and what walkers share with them.
 * docs/crowds.md describes the method. */
#ifndef MOTES_KERNELS_STEERING_H
#define MOTES_KERNELS_STEERING_H

#include "kernels/cells.h"

#include <motes/crowd.h>

/* The most of its top speed that a wall can ask of an agent. */
#define MOTES_MOST_ASKED 0.75f
/* The square of a distance or speed that has no direction. */
#define MOTES_NO_LENGTH 1e-14f
/* Agents at one point act as if each were offset by (row * MOTES_SCATTER(axis)) >> 16 of these
 * units, in metres, so that the two of a pair agree on which way to part. */
#define MOTES_SCATTER_UNIT 1e-9f
#define MOTES_SCATTER(axis) ((axis) == 0 ? 0xd1b54a33u : (axis) == 1 ? 0xabc98389u : 0x8cb92ba7u)

enum {
    MOTES_AGENT_BATCH = 64, /* the agents in one call */
    MOTES_MAX_WALLS = 4,

    /* A candidate's rank is its squared distance, with the bits below this replaced by its order
     * among those in range. So one integer sorts them, and of equals the first wins. */
    MOTES_MAX_CANDIDATES = 512,
    MOTES_MAX_CANDIDATE_RUNS = 10,

    /* The words of a bird's row that its neighbours read. */
    MOTES_ROW_X = 0,
    MOTES_ROW_RADIUS = 3,
    MOTES_ROW_V = 4,
    MOTES_ROW_SHIFT = 4 /* a row has 2 to this power words */
};

/* A wall asks for velocity . normal >= least. For none, the normal is 0 and `least` is -1. */
typedef struct motes_wall_lanes {
    uint32_t count; /* the most that any lane has */
    float normal[MOTES_MAX_WALLS][3][MOTES_AGENT_BATCH], least[MOTES_MAX_WALLS][MOTES_AGENT_BATCH];
} motes_wall_lanes;

/* Some birds and their surroundings. Lanes up to a whole group must name real rows. */
typedef struct motes_agent_batch {
    const float *rows;
    uint32_t count;
    uint32_t neighbor_count; /* the most that any lane has */
    float dt;                /* s */

    uint32_t self[MOTES_AGENT_BATCH];
    uint32_t neighbors[MOTES_MAX_AGENT_NEIGHBORS]
                      [MOTES_AGENT_BATCH]; /* nearest first; `self` for none */
    motes_wall_lanes walls;
    float preferred_velocity[3][MOTES_AGENT_BATCH];
    float max_speed[MOTES_AGENT_BATCH], max_change[MOTES_AGENT_BATCH];

    /* All but `spacing` are for one step, and `response` is the share of the preferred velocity. */
    float spacing[MOTES_AGENT_BATCH], separation[MOTES_AGENT_BATCH], alignment[MOTES_AGENT_BATCH];
    float cohesion[MOTES_AGENT_BATCH], response[MOTES_AGENT_BATCH];

    float chosen[3][MOTES_AGENT_BATCH]; /* the result */
} motes_agent_batch;

/* Where each agent of a batch looks for its neighbours, among points that are sorted by cell. */
typedef struct motes_k_nearest_search {
    const float *position[3]; /* these have a group of padding */
    const uint32_t *row;
    uint32_t place[MOTES_AGENT_BATCH]; /* of the agent itself */
    uint32_t wanted[MOTES_AGENT_BATCH];
    float range_squared[MOTES_AGENT_BATCH];
    uint32_t run_count[MOTES_AGENT_BATCH];
    motes_run runs[MOTES_AGENT_BATCH]
                  [MOTES_MAX_CANDIDATE_RUNS]; /* of MOTES_MAX_CANDIDATES points at most */
} motes_k_nearest_search;

#endif
