/* Arguments of the kernels that choose agents' velocities. docs/crowds.md describes the method. */
#ifndef MOTES_KERNELS_STEERING_H
#define MOTES_KERNELS_STEERING_H

#include "kernels/cells.h"

#include <motes/crowd.h>

/* Agents plan to pass with this much of their radii between them, which absorbs small surprises. */
#define MOTES_BERTH 1.05f
/* A halted agent looks ahead by its horizon divided by one more than this. */
#define MOTES_CRUSH 3.0f
/* The tangent of the turn to the right of one that is in danger but not yet slowed. */
#define MOTES_LEAST_TURN 0.02f
/* The turn is whole once the wish is out of bounds by this share of itself. */
#define MOTES_HINDERED 0.05f
/* Seconds in which agents that are too close mean to part. */
#define MOTES_PARTING 0.5f
/* The most of its top speed that one neighbour can ask of an agent. */
#define MOTES_MOST_ASKED 0.75f
/* Agents nearer than this share of their radii were put there, and may have to pass through each
 * other to get out. */
#define MOTES_TANGLED 0.75f
/* The share of its demand that a bound keeps each time that it cannot be met. */
#define MOTES_CONCESSION 0.3f
/* The sine below which two bounds are parallel. */
#define MOTES_PARALLEL 1e-5f
/* The square of a distance or speed that has no direction. */
#define MOTES_NO_LENGTH 1e-14f
/* Agents at one point act as if each were moved by this many metres times (row *
 * MOTES_SCATTER(axis))
 * >> 16, so that the two of a pair agree on which way to part. */
#define MOTES_SCATTER_UNIT 1e-9f
#define MOTES_SCATTER(axis) ((axis) == 0 ? 0xd1b54a33u : (axis) == 1 ? 0xabc98389u : 0x8cb92ba7u)

enum {
    MOTES_SQUAD = 64, /* the agents in one call */
    MOTES_MAX_WALLS = 4,
    MOTES_TRIES = 3, /* at meeting one bound */
    MOTES_MAX_BOUNDS = 2 * MOTES_MAX_AGENT_NEIGHBORS + MOTES_MAX_WALLS,

    /* A neighbour's rank is its squared distance, with the bits below this replaced by its turn
     * among those in range. So ties go to the first, and one integer says it all. */
    MOTES_MAX_SCOUTED = 512,
    MOTES_MAX_SCOUTED_RUNS = 10,

    /* The words of an agent's row that its neighbours read. */
    MOTES_ROW_X = 0,
    MOTES_ROW_RADIUS = 3,
    MOTES_ROW_V = 4,
    MOTES_ROW_SHIFT = 4 /* a row has 2 to this power words */
};

/* Some agents and their surroundings. Lanes up to a whole group must name real rows. */
typedef struct motes_squad {
    const float *rows;
    uint32_t count;
    uint32_t neighbor_count, wall_count; /* the most that any lane has */
    float step;                          /* s */

    uint32_t self[MOTES_SQUAD];
    uint32_t neighbors[MOTES_MAX_AGENT_NEIGHBORS][MOTES_SQUAD]; /* nearest first; `self` for none */
    /* A wall asks for velocity . normal >= least. For none, the normal is 0 and `least` is -1. */
    float wall_normal[MOTES_MAX_WALLS][3][MOTES_SQUAD], wall_least[MOTES_MAX_WALLS][MOTES_SQUAD];
    float wish[3][MOTES_SQUAD];
    float max_speed[MOTES_SQUAD], max_change[MOTES_SQUAD];

    /* Walkers only. `sidestep`, 0 to 1, scales the turn to the right. */
    float horizon[MOTES_SQUAD], sidestep[MOTES_SQUAD];
    /* Flocks only. All but `spacing` are for one step, and `response` is the share of the wish. */
    float spacing[MOTES_SQUAD], separation[MOTES_SQUAD], alignment[MOTES_SQUAD];
    float cohesion[MOTES_SQUAD], response[MOTES_SQUAD];

    float chosen[3][MOTES_SQUAD]; /* the result; a walker's y is left alone */
} motes_squad;

/* Where each agent of a squad looks for its neighbours, among points that are sorted by cell. */
typedef struct motes_scouting {
    const float *position[3]; /* these have a group of padding */
    const uint32_t *row;
    uint32_t place[MOTES_SQUAD]; /* of the agent itself */
    uint32_t wanted[MOTES_SQUAD];
    float range_squared[MOTES_SQUAD];
    uint32_t run_count[MOTES_SQUAD];
    motes_run runs[MOTES_SQUAD][MOTES_MAX_SCOUTED_RUNS]; /* of MOTES_MAX_SCOUTED points at most */
} motes_scouting;

#endif
