/* An emitter gives birth to particles and owns them until they die. */
#ifndef MOTES_EMITTER_H
#define MOTES_EMITTER_H

#include <motes/crowd.h>
#include <motes/effect.h>
#include <motes/geometry.h>
#include <motes/material.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Handles are never reused, so a stale one gives MOTES_ERROR_NOT_FOUND. {0} names nothing. */
typedef struct motes_emitter {
    uint64_t id;
} motes_emitter;

/* See rules.h. */
typedef struct motes_rules {
    uint64_t id;
} motes_rules;

typedef enum motes_rule_block {
    MOTES_RULE_BIRTH = 0,
    MOTES_RULE_FORCE = 1,
    MOTES_RULE_STEP = 2,
    MOTES_RULE_COLLISION = 3,
    MOTES_RULE_DRAW = 4
} motes_rule_block;

#define MOTES_RULE_BLOCKS 5

/* The longest finite life, in seconds. Ages stop counting here too. */
#define MOTES_MAX_LIFE 28800.0f

#define MOTES_MAX_PREWARM 3600
#define MOTES_MAX_BURSTS 8
#define MOTES_MAX_CURVE_KEYS 8
#define MOTES_MAX_CHANNELS 8

/* A shape is turned by `rotation` and placed at `position`. Its normal is the default direction. */
typedef enum motes_shape {
    MOTES_SHAPE_POINT = 0,  /* the normal is +y, as for all that name none */
    MOTES_SHAPE_BOX = 1,    /* inside `extent` */
    MOTES_SHAPE_SPHERE = 2, /* between `inner_radius` and `outer_radius`; the normal points out */
    MOTES_SHAPE_DISC = 3,   /* the same, in the x-z plane */
    /* Inside a cone from its tip up to `outer_radius` at `height`; the normal is away from the tip.
     */
    MOTES_SHAPE_CONE = 4,
    MOTES_SHAPE_LINE = 5,  /* from the position to `reach` beyond it */
    MOTES_SHAPE_GRID = 6,  /* `counts` points, `spacing` apart, each moved by up to `jitter` */
    MOTES_SHAPE_MESH = 7,  /* evenly by area over the triangles of `geometry`, with their normals */
    MOTES_SHAPE_POINTS = 8 /* the points of `geometry`, whose velocities are added */
} motes_shape;

typedef struct motes_burst {
    double time;     /* of the first, in the emitter's own seconds */
    double interval; /* between repeats; 0 for a single burst */
    uint32_t count;  /* particles each time; 0 leaves this entry unused */
    uint32_t times;  /* with an interval, how many in all; 0 for no end */
} motes_burst;

/* A factor that changes linearly over a particle's life, from 0 at birth to 1 at death. It is
 * applied when an attribute is read for drawing, and so costs a step nothing. With no keys it is 1.
 */
typedef struct motes_curve {
    uint32_t count;
    float at[MOTES_MAX_CURVE_KEYS]; /* rising, from 0 to 1 */
    float value[MOTES_MAX_CURVE_KEYS];
} motes_curve;

/* Bits of `events` and `triggers`. Resting contact is no impact. */
typedef enum motes_event_kind {
    MOTES_EVENT_BIRTH = 1,
    MOTES_EVENT_COLLISION = 2, /* a particle's first impact on a collider in a step */
    MOTES_EVENT_DEATH = 4,     /* of age, or on a collider that kills */
    MOTES_EVENT_CONTACT = 8,   /* its hardest impact with another particle in a step (contacts.h) */
    MOTES_EVENT_ARRIVAL = 16,  /* an agent has come to its last goal (crowd.h) */
    MOTES_EVENT_UNREACHABLE = 32 /* a walker has no route to its goal (navigation.h) */
} motes_event_kind;

typedef struct motes_emitter_def {
    uint32_t size;

    /* Where particles are born. */
    uint32_t shape; /* a motes_shape. Default MOTES_SHAPE_POINT */
    motes_vec3 position;
    motes_quat rotation;
    motes_vec3 extent;  /* default 1, 1, 1 */
    float inner_radius; /* at most outer_radius, which gives the surface or rim. Default 0 */
    float outer_radius; /* default 1 */
    float height;       /* default 1 */
    motes_vec3 reach;   /* default 1, 0, 0 */
    uint32_t counts[3]; /* default 1, 1, 1 */
    motes_vec3 spacing; /* default 1, 1, 1 */
    float jitter;       /* along each axis that has more than one point */
    float density;      /* births for each metre that the emitter travels (motes_move, keys) */
    motes_geometry geometry;

    /* When. `count` and bursts take the points of a GRID or POINTS shape in turn, and the others at
     * random. So a `count` of as many as it has points gives one particle a point. */
    uint64_t count; /* born when the emitter is added */
    double rate;    /* births a second: floor(rate * t) have been born after t seconds */
    double start;   /* of `rate` and `density`, in the emitter's own seconds. Default 0 */
    double stop;    /* default INFINITY */
    double prewarm; /* seconds that it has already run when added, up to 3,600. Default 0 */
    motes_burst bursts[MOTES_MAX_BURSTS];
    /* Most particles alive; births beyond it are refused and counted. With 0 (default) there is no
     * limit, and the emitter grows as it needs to. */
    uint64_t capacity;

    /* A sub-emitter names a `parent` that was added before it, and its shape is placed relative to
     * the parent's particles. `count` is then born at each of their events in `triggers`, and
     * `rate` and `density` trail from each. At an impact, +y is turned to the normal.
     */
    motes_emitter parent;
    uint32_t triggers;      /* motes_event_kind bits. Default 0, with which `count` never fires */
    uint32_t inherit_color; /* 1 multiplies `color` by what the parent particle shows */

    /* How they move: at `velocity`, plus `speed` along `direction`, both turned with the shape. */
    motes_vec3_range velocity; /* m/s */
    motes_range speed;         /* m/s. Default 0 */
    motes_vec3 direction;      /* 0 (default) for the shape's normal */
    float spread;              /* the largest angle off the direction, 0 (default) to pi */
    float inherit_velocity; /* the share added of the emitter's or parent particle's. Default 0 */
    float tumble;           /* the largest random turn at birth, 0 (default) to pi for any */
    motes_vec3_range spin;  /* rad/s about the world's axes; contacts slow it with the particle */

    motes_range life;       /* s, up to MOTES_MAX_LIFE. Default INFINITY at both ends */
    motes_range radius;     /* m. Default 0 */
    motes_range mass;       /* kg, above 0; for contacts, links, FORCE and IMPULSE. Default 1 */
    motes_range opacity;    /* 0 to 1. Default 1 */
    motes_vec3_range color; /* linear RGB, on the line from min to max. Default white */
    motes_range channels[MOTES_MAX_CHANNELS]; /* see motes_world_channel. Default 0 */
    motes_curve radius_over_life, opacity_over_life;
    motes_curve color_over_life[3]; /* red, green, blue */

    /* Scales the step length of all its particles, and its births, from 0 (frozen) to 1,000.
     * Default 1. */
    float time_scale;
    int32_t priority; /* the governor thins lower priorities first. Default 0 */
    uint32_t events;  /* the motes_event_kind bits to report (events.h). Default none */
    uint64_t layers;  /* a force or collider acts if it shares one of these bits. Default 1 */

    motes_agent_def agent; /* makes its particles steer themselves (crowd.h) */
    /* With contacts on (contacts.h), two particles collide if the group of each shares a bit with
     * the mask of the other. */
    uint32_t contact_group; /* default 1. With 0 they step as if contacts were off */
    uint32_t contact_mask;  /* default all */
    motes_material material;

    /* Makes it part of an effect (effect.h), so that it gives birth only for instances. It then has
     * the same `effect` as its parent, and no `capacity`, `prewarm` or `agent`. Default {0} */
    motes_effect effect;
    motes_rules rules; /* its particles' own behaviour (rules.h). Default {0} */
} motes_emitter_def;

MOTES_API void motes_emitter_def_init(motes_emitter_def *def, size_t size);

/* `emitter` may be null. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_emitter_add(motes_world *world, const motes_emitter_def *def,
                                         motes_emitter *emitter);

/* Set def->size before reading. A change of `prewarm` has no effect, nor of `count` but in a
 * sub-emitter, and particles already born keep their values.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, CAPACITY if a sub-emitter cannot follow. */
MOTES_API motes_status motes_emitter_get(const motes_world *world, motes_emitter emitter,
                                         motes_emitter_def *def);
MOTES_API motes_status motes_emitter_set(motes_world *world, motes_emitter emitter,
                                         const motes_emitter_def *def);

/* Removes its particles too. To let them live on, set the rate to 0 instead. Errors: NOT_FOUND. */
MOTES_API motes_status motes_emitter_remove(motes_world *world, motes_emitter emitter);

typedef struct motes_prewarm {
    motes_emitter emitter;
    double seconds; /* up to MOTES_MAX_PREWARM; it becomes the def's `prewarm` */
} motes_prewarm;

/* Does what a def's `prewarm` does, for emitters that should meet each other in that time, or that
 * you have given links or particles of your own. They run together, and all end at the present.
 * Errors: ARGUMENT, NOT_FOUND, and those of motes_world_step. */
MOTES_API motes_status motes_emitters_prewarm(motes_world *world, const motes_prewarm *items,
                                              size_t count);

/* The emitter at `place` in the order that particles are listed in, or {0} beyond the last. */
MOTES_API motes_emitter motes_world_emitter(const motes_world *world, uint32_t place);

typedef struct motes_emitter_stats {
    uint32_t size;
    float throttle;     /* the share of its births that the governor allows, 0 to 1 */
    uint64_t particles; /* alive now */
    uint64_t capacity;  /* its limit, or else the room that it has so far */
    uint64_t born;
    uint64_t refused;
    /* By motes_rule_block: the particles removed because that rule gave them a value that is not
     * finite. The world's `non_finite` includes them. */
    uint64_t rule_faults[MOTES_RULE_BLOCKS];
} motes_emitter_stats;

MOTES_API motes_status motes_emitter_get_stats(const motes_world *world, motes_emitter emitter,
                                               motes_emitter_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
