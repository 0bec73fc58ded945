/* Arguments of the kernels that take walkers between their pools and their rows, and over the
 * walkable surface. Each does what most lanes need, and marks the rest for its caller. */
#ifndef MOTES_KERNELS_WALKERS_H
#define MOTES_KERNELS_WALKERS_H

#include "kernels/walking.h"

#include <motes/emitter.h>

/* The share of its speed that a settled walker still wishes for, so that it knows which way is
 * ahead. */
#define MOTES_CREEP 1e-3f
/* Those who queue at a door from its two sides would face each other, and make way as if they were
 * opposed. So a walker that is halted within this many radii of a corner leans toward the way
 * beyond it, by up to this tangent. */
#define MOTES_LEANING_REACH 8.0f
#define MOTES_LEANING 0.6f
/* Below this share of its speed, an agent is only being jostled and keeps its heading. */
#define MOTES_TURNING_SPEED 0.1f

/* The bits of an agent's progress. They are stored in snapshots, and 0 suits a newborn. */
enum {
    /* What a walker stands on; with neither it is in the air. */
    MOTES_ON_COLLIDER = 1,
    MOTES_ON_SURFACE = 2,
    MOTES_FOOTING = MOTES_ON_COLLIDER | MOTES_ON_SURFACE,
    MOTES_SETTLED = 4,   /* it stands behind others that have come to the same goal */
    MOTES_IS_ROUTED = 8, /* it needs no new route, unless its epoch is over */
    /* The events of the latest step, which have the bits of their kinds. */
    MOTES_GOAL_EVENTS = MOTES_EVENT_ARRIVAL | MOTES_EVENT_UNREACHABLE,
    MOTES_ROUTE_ENDS = 64, /* at its last corner */
    MOTES_ONE_CORNER = 1 << 8,
    MOTES_CORNER_COUNT = 7 * MOTES_ONE_CORNER,
    MOTES_ROUTE = MOTES_IS_ROUTED | MOTES_ROUTE_ENDS | MOTES_CORNER_COUNT,
    MOTES_EPOCH_SHIFT =
        16 /* the bits above count the changes of doors before its route was found */
};

enum {
    MOTES_IN_CORNER = 8,   /* beside a second edge too */
    MOTES_OWNER_SHIFT = 4, /* below are the walker's footing, MOTES_BESIDE_EDGE and that */
    MOTES_SIGHT_SHIFT = 16 /* what is left of a float's bits is near enough to its logarithm */
};

/* Up to a batch of one emitter's walkers. Columns that hold integers are marked. */
typedef struct motes_walker_columns {
    uint32_t count;
    const uint64_t *skipped;
    const float *x[3];
    float *v[3], *heading[3];
    motes_lanes radius;
    const float *time_scale;
    const float *progress, *id; /* integers */
    const float *preferred_speed, *ground_speed;
    float *impatience, *sight, *pace, *dodge;
    float steered[2]; /* 1 for x and for z, or 0 if it is locked */
} motes_walker_columns;

typedef struct motes_walker_goals {
    const float *wish[2]; /* in x and z, beside what a goal point asks */
    const float *goal[2]; /* null if there are no goal points */
    const float *goal_state;
    const float *waypoint; /* integers; null if there are none */
    uint32_t last_waypoint;
    const float *corners[3][2],
        *clearance;  /* the first, second and last; null without navigation */
    motes_xz origin; /* of the surface */
    float dt, braking_time, reach;
    float radius, speed, top_speed; /* the emitter's */
    float least_sight;
    uint32_t owner;
    uint32_t turn, review_mask; /* a route is due for review when these bits of turn + id are 0 */
} motes_walker_goals;

typedef struct motes_walker_summary {
    /* For each row: its position, and where it means to stop, in x and z. */
    float columns[5][MOTES_BATCH + MOTES_GROUP];
    uint32_t sights; /* the sum of their bits, shifted by MOTES_SIGHT_SHIFT */
    uint64_t on_corner[MOTES_BATCH_WORDS], due[MOTES_BATCH_WORDS]; /* to review their routes */
    uint64_t at_goal[MOTES_BATCH_WORDS];   /* or waypoint, and not known to be */
    uint64_t near_edge[MOTES_BATCH_WORDS]; /* their clearance is less than a step */
} motes_walker_summary;

/* Edge k runs from corner k to the next, with the triangle on its right. So to a walker who leaves
 * by it, corner k is on the left. An edge with a neighbour is a portal, and one without is a wall.
 */
typedef struct motes_nav_triangle {
    motes_vec3 corners[3];
    motes_xz slope;      /* the rise for each metre */
    uint32_t links[3];   /* 4 times the neighbour, plus its edge; or MOTES_NAV_NONE */
    uint32_t padding[2]; /* to a cache line */
} motes_nav_triangle;

/* The edge's length, times the distance of the point on the triangle's side of it. */
static inline float motes_side_of(const motes_nav_triangle *t, uint32_t edge, motes_xz point) {
    const motes_xz from = xz_of(t->corners[edge]), to = xz_of(t->corners[edge == 2 ? 0 : edge + 1]);
    return xz_cross(xz_sub(to, from), xz_sub(point, from));
}

static inline float motes_height_in(const motes_nav_triangle *t, motes_xz point) {
    const float a = t->corners[0].y, b = t->corners[1].y, c = t->corners[2].y;
    const float y = a + xz_dot(t->slope, xz_sub(point, xz_of(t->corners[0])));
    /* A sliver's plane may be steep, and the point just outside it. */
    return motes_min(motes_max(y, motes_min(motes_min(a, b), c)), motes_max(motes_max(a, b), c));
}

/* Walkers that have moved freely from their starts. */
typedef struct motes_surface_strides {
    uint32_t count;
    motes_state state;
    motes_lanes radius, dt;
    const float *progress, *triangle; /* integers */
    float *clearance;
    const motes_nav_triangle *triangles;
    uint32_t triangle_count;
    motes_vec3 origin;
    float take_off; /* one that rises faster is left alone */
} motes_surface_strides;

#endif
