/* Arguments of the kernels that move particles.
 *
 * Every integrator is a drift, x += v * h, with a kick before it, after it or both:
 *     v = v * decay + (a * gain + wind * (1 - decay)) */
#ifndef MOTES_KERNELS_MOTION_H
#define MOTES_KERNELS_MOTION_H

#include "base/lanes.h"

#include <motes/base.h>

/* Slower components become 0 on a fixed schedule, long before drag makes them subnormal. */
#define MOTES_SNAP_SPEED 1e-12f

/* The time that a kick covers: drag acts for `earlier`, then the forces for the whole span at once,
 * then drag for `later`. A lane whose `dt` is 0 is frozen, and gets no kick. */
typedef struct motes_kick_span {
    motes_lanes last_dt, dt;
    float earlier; /* as a share of last_dt */
    float later;   /* as a share of dt */
    float drag;    /* 1/s */
} motes_kick_span;

typedef struct motes_kick {
    motes_lanes decay, gain;
    motes_lanes acceleration[3];
    motes_vec3 wind;
} motes_kick;

/* A kick and then a drift, of one length for all. The acceleration is `gravity`, added to each
 * lane's own. */
typedef struct motes_kick_drift {
    float decay, gain, dt;
    motes_vec3 wind, gravity;
    const float *acceleration[3];
    bool keeps_start;
    /* A hint: bytes from these particles to others that will be stepped soon. */
    uintptr_t next_offset;
} motes_kick_drift;

/* A kick that is the same for every particle: v = v * decay + push. */
typedef struct motes_uniform_kick {
    float decay;
    motes_vec3 push;
} motes_uniform_kick;

typedef enum motes_scheme {
    MOTES_KICK_DRIFT,
    MOTES_DRIFT_KICK,
    MOTES_KICK_DRIFT_KICK
} motes_scheme;

enum {
    MOTES_FREE_REGION_PLANES = 8,
    MOTES_FREE_REGION_OBSTACLES = 4
};

typedef struct motes_box {
    motes_vec3 min, max;
} motes_box;

/* The points p with normal . p >= level. */
typedef struct motes_half_space {
    motes_vec3 normal;
    float level;
} motes_half_space;

typedef enum motes_free_region_kind {
    MOTES_FREE_REGION_NONE,
    MOTES_FREE_REGION_FLOOR, /* only min.y */
    MOTES_FREE_REGION_OPEN,  /* only min.y and the obstacles; the other sides are infinite */
    MOTES_FREE_REGION_FULL
} motes_free_region_kind;

/* A region with no collider in it: a box, cut by planes, less the insides of a few obstacles. */
typedef struct motes_free_region {
    motes_free_region_kind kind;
    motes_vec3 min, max;
    uint32_t plane_count, obstacle_count;
    motes_half_space planes[MOTES_FREE_REGION_PLANES];
    motes_box obstacles[MOTES_FREE_REGION_OBSTACLES];
} motes_free_region;

typedef struct motes_flight {
    motes_scheme scheme;
    motes_uniform_kick before, after;
    float dt;
    uint32_t steps;
    bool keep_start; /* write where the last step began; ignored for MOTES_KICK_DRIFT */
    const motes_free_region *free_region;
    /* Null, or a `before` for each step. Only for several steps of MOTES_KICK_DRIFT, in a region
     * that is open or full. */
    const motes_uniform_kick *kicks;
    /* Hints, with no effect on results. */
    bool expects_fallbacks;
    bool streams; /* write those starts past the cache; the arrays are aligned to a group */
    uintptr_t next_offset;    /* bytes from these particles to the ones that will be stepped next */
    const float *wanted_next; /* another column, to prefetch as many lanes of; may be null */
} motes_flight;

/* A particle's first impact in a step. */
typedef struct motes_impact {
    motes_vec3 position, normal;
    motes_vec3 velocity; /* on the way in */
    /* On the way out, and from the collider that killed it if one did. For a collider that kills or
     * sticks, that is the part along the surface. */
    motes_vec3 rebound, last_rebound;
    union {
        motes_vec3 carried;      /* where that collider would have taken it by the step's end */
        motes_vec3 acceleration; /* for one that lives, if it was stepped by stages */
    };
    float share_left;  /* of the step, after it */
    uint32_t collider; /* its place in the world's list */
} motes_impact;

/* A whole kick-then-drift step under uniform forces, near one still plane. */
typedef struct motes_ground_bounce {
    motes_uniform_kick kick;
    float dt, world_dt, lead; /* these, `wind_push` and `moving` are as in motes_hits */
    motes_vec3 acceleration, wind_push;
    bool moving;
    motes_half_space ground;
    float restitution, friction;
    uint32_t collider;             /* the ground's, as in motes_impact */
    motes_free_region free_region; /* no other collider is inside it */
} motes_ground_bounce;

/* Particles that may bounce, and where to record what the last of their steps did. A record whose
 * first pointer is null is left out. The masks must be clear, and the start and share of a lane
 * that gets no bit may be overwritten. */
typedef struct motes_bouncing {
    motes_state state;
    motes_lanes radius;
    uint32_t count, steps;
    uint64_t *start_kept, *turned; /* as in a pool, with state.start and `share_left` */
    float *share_left;
    uint64_t *hit; /* with `speed_in`, the speed before the bounce */
    float *speed_in;
    motes_impact *impacts;
    uint64_t *impacted;
    /* Hints, as in motes_flight. */
    bool streams;
    uintptr_t next_offset;
} motes_bouncing;

#endif
