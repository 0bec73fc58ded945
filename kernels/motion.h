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
    MOTES_FREE_REGION_PLANES = 8
};

/* The points p with normal . p >= level. */
typedef struct motes_half_space {
    motes_vec3 normal;
    float level;
} motes_half_space;

typedef enum motes_free_region_kind {
    MOTES_FREE_REGION_NONE,
    MOTES_FREE_REGION_FLOOR, /* only min.y */
    MOTES_FREE_REGION_FULL
} motes_free_region_kind;

/* A convex region with no collider in it: a box, cut by planes. */
typedef struct motes_free_region {
    motes_free_region_kind kind;
    motes_vec3 min, max;
    uint32_t plane_count;
    motes_half_space planes[MOTES_FREE_REGION_PLANES];
} motes_free_region;

typedef struct motes_flight {
    motes_scheme scheme;
    motes_uniform_kick before, after;
    float dt;
    uint32_t steps;
    bool keep_start; /* write where the last step began; ignored for MOTES_KICK_DRIFT */
    const motes_free_region *free_region;
    /* Hints, with no effect on results. */
    bool expects_fallbacks;
    bool streams; /* write those starts past the cache; the arrays are aligned to a group */
    uintptr_t next_offset; /* bytes from these particles to the ones that will be stepped next */
} motes_flight;

#endif
