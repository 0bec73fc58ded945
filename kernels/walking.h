/* Arguments of the kernel that chooses walkers' velocities. docs/crowds.md describes the method. */
#ifndef MOTES_KERNELS_WALKING_H
#define MOTES_KERNELS_WALKING_H

#include "base/body_size.h"
#include "base/xz.h"
#include "kernels/steering.h"

/* The constants below were fitted to the curves and cases that tests/crowd/behaviour_test.cpp
 * cites. Lengths are in radii, and times in the time that it takes to walk one. */

/* Weidmann's curve is 1 - exp(-1.913 (1 / density - 1 / 5.4)). These stand for its two terms, since
 * a walker's count of those ahead runs a little low in a thin crowd. */
#define MOTES_PACE_GAIN 1.5f
#define MOTES_PACE_LOSS 0.23f
#define MOTES_LEAST_PACE 0.06f

/* Dodging those who are still some way off. */
#define MOTES_PASSING_MARGIN 1.05f /* of the two radii */
#define MOTES_LEAST_FORWARD 0.7f   /* the share of its speed that a slowed walker reckons with */
#define MOTES_RIGHT_BIAS 0.02f     /* it passes on the right unless the left is this much nearer */
#define MOTES_HELD_BIAS 1.5f       /* and this much more once it is held up */
#define MOTES_LANE_BIAS 4.0f       /* the same for oncoming walkers taken together */
#define MOTES_LANE_GAIN 120.0f
#define MOTES_MOST_DODGE 0.75f /* of its speed */

/* Keeping a distance from those who are close. */
#define MOTES_CLOSE 1.3f
#define MOTES_GAP_TIME 0.5f
#define MOTES_MOST_CLOSING                                                                         \
    0.4f                     /* the share of a gap in one step, which long steps would exceed      \
                              */
#define MOTES_FOLLOWING 0.8f /* the share of another's speed away from it that it counts on */
/* It leaves another the gap that it would close at this share of its speed, or at the second if the
 * two go the same way. */
#define MOTES_COURTESY 0.85f
#define MOTES_COURTESY_ALIKE 0.28f
#define MOTES_UNLIKENESS 10.0f /* 1 - the cosine between their ways, times this, is 1 if unlike */
/* Of two, the one that faces the other more gives more way, and so does the lower in rank. Rank is
 * impatience, and MOTES_RANK_OF_SPEED more at full speed, so that no one is stopped in a doorway.
 */
#define MOTES_RANK_OF_SPEED 3.0f
#define MOTES_DUTY_OF_FACING 2.75f
#define MOTES_DUTY_OF_RANK 2.0f
#define MOTES_MOST_PUSH 1.5f /* of its speed */
#define MOTES_INERTIA 0.33f

/* Impatience grows by 1 in MOTES_PATIENCE, while a walker makes less than MOTES_HELD of its pace.
 * At up to MOTES_MOST_IMPATIENCE it starts again from 1, so that no deadlock stays as it is. */
#define MOTES_PATIENCE 16.0f
#define MOTES_HELD 0.15f
#define MOTES_CALMING 8.0f /* the fastest that it falls, against the fastest that it grows */
#define MOTES_CORNERED                                                                             \
    16.0f /* times as fast between the edge of the surface and one who opposes it */
#define MOTES_MOST_IMPATIENCE 8.0f
#define MOTES_AT_REST (-1.0f) /* for one that wants to go nowhere */
/* Above 1, it backs away at this share of its speed from one of higher rank within the second. */
#define MOTES_RETREAT 0.35f
#define MOTES_TOUCHING 0.12f
/* Above this in either, two that are opposed, or of whom one is at rest, begin to squeeze past each
 * other. */
#define MOTES_SQUEEZING 2.5f

/* Two that are nearer than this share of their radii were put there, and may have to pass through
 * each other to get out. */
#define MOTES_TANGLED 0.75f

#define MOTES_NO_WALKER UINT32_MAX

enum {
    MOTES_PARTY = 8,          /* the walkers that share a view */
    MOTES_IN_VIEW_EACH = 128, /* the most in that view, for each of them */
    MOTES_MOST_CLOSE = 32     /* that one walker keeps its distance from */
};

/* A row. Speeds are in the world's time. */
typedef struct motes_walker {
    motes_vec3 position;
    float radius;
    motes_xz velocity, preferred_velocity;
    float impatience;
    float time_scale; /* 0 for one that others avoid, but that chooses nothing */
    uint32_t owner;   /* for the caller, but for MOTES_BESIDE_EDGE */
    float sight;
    /* From its latest look at those in sight. The share of its speed that it keeps, which is 0
     * before its first look and negative if it saw no one; and the share that it turns to the
     * right. */
    float pace, dodge;
    motes_xz edge; /* for the caller */
} motes_walker;

enum {
    MOTES_BESIDE_EDGE = 4 /* of the walkable surface */
};

/* What the kernel gives for a row. */
typedef struct motes_walker_choice {
    motes_xz velocity;
    float impatience;
    uint32_t blocker; /* the nearest that is at rest in its way, or MOTES_NO_WALKER */
    float sight, pace, dodge;
    float padding;
} motes_walker_choice;

/* What an emitter's walkers share, in their own time. */
typedef struct motes_gait {
    float top_speed, speed, max_acceleration, horizon;
    float height, neighbors, range;
    float space; /* the area that stands for a square metre among people */
} motes_gait;

/* The rows about a party. Each part is for some of its lanes, and no lane has two. */
typedef struct motes_party_view {
    bool is_far; /* it holds all who are in sight, and not only those who are close */
    uint32_t part_count;
    uint8_t lanes[MOTES_PARTY];
    uint32_t ends[MOTES_PARTY];
    uint32_t others[MOTES_PARTY * MOTES_IN_VIEW_EACH + MOTES_GROUP];
} motes_party_view;

/* Every lane must name a real row. */
typedef struct motes_walker_batch {
    const motes_walker *rows;
    uint32_t count;
    float dt; /* s */
    uint32_t self[MOTES_AGENT_BATCH];
    motes_gait gaits[MOTES_AGENT_BATCH];
    motes_wall_lanes walls;
    float sight[MOTES_AGENT_BATCH]; /* in place of the row's, for a far view */
    motes_walker_choice *choices;   /* by row; those of the lanes below `count` are written */
} motes_walker_batch;

#endif
