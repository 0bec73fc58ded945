/* Reading and changing particles, in bulk or by id.
 *
 * Ids count from 0 in order of birth and are never reused. Particles are listed emitter by emitter
 * and by rising id within each, so the order is as repeatable as the state. The emitters of
 * effects come after the others. */
#ifndef MOTES_PARTICLES_H
#define MOTES_PARTICLES_H

#include <motes/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum motes_attribute {
    MOTES_ID = 0,            /* uint64_t; read only */
    MOTES_POSITION = 1,      /* 3 floats, after the latest step. Writing it teleports */
    MOTES_VELOCITY = 2,      /* 3 floats, m/s */
    MOTES_DRAW_POSITION = 3, /* 3 floats, at the query's alpha; read only */
    MOTES_AGE = 4,           /* float, s, at the query's alpha; read only */
    MOTES_LIFE = 5,          /* float, s from birth to death; INFINITY for ever */
    MOTES_RADIUS = 6,        /* float, m */
    MOTES_MASS = 7,          /* float, kg */
    MOTES_TIME_SCALE = 8,    /* float, 0 (frozen) to 1,000; multiplies its emitter's */
    MOTES_FORCE = 9,         /* 3 floats, N; acts on every step until it is changed */
    MOTES_IMPULSE = 10,      /* 3 floats, N s; write only: changes the velocity at once */
    MOTES_COLOR = 11,        /* 3 floats, linear RGB, at least 0 */
    MOTES_OPACITY = 12,      /* float, 0 to 1 */
    MOTES_ORIENTATION = 13,  /* motes_quat; read at the query's alpha, written at the latest step */
    MOTES_SPIN = 14,         /* 3 floats, rad/s about the world's axes */
    /* Times the emitter's curve over life, at the query's alpha; read only. */
    MOTES_DRAW_RADIUS = 15,
    MOTES_DRAW_COLOR = 16,
    MOTES_DRAW_OPACITY = 17,
    MOTES_DRAW_RGBA8 = 18, /* 4 bytes: those two clamped to 0..1 and scaled to 255, still linear */
    /* 3 floats, metres in a second of the world's time: the velocity times the emitter's and the
     * particle's time scales at the query's alpha, with what a collider adds by moving it. Motion
     * blur needs this one. Read only. */
    MOTES_DRAW_VELOCITY = 19,
    MOTES_INSTANCE = 20, /* uint64_t: the handle of its instance (effect.h), or 0. Read only */
    /* Of agents (crowd.h). */
    MOTES_GOAL = 32,               /* 3 floats: the point that it makes for, or its next waypoint */
    MOTES_PREFERRED_VELOCITY = 33, /* 3 floats, m/s; added to what its goal asks. Default 0 */
    MOTES_PREFERRED_SPEED = 34,    /* float, m/s: its own `speed` */
    MOTES_HEADING = 35,            /* 3 floats, of length 1; holds while it stands. Read only */
    MOTES_GOAL_STATE = 36,         /* float: a motes_goal_state. Read only */
    /* Of walkers: floats, in x and z and relative to the ground. Read only. */
    MOTES_GROUND_SPEED = 37,    /* m/s */
    MOTES_DISTANCE_WALKED = 38, /* m since its birth */
    MOTES_CHANNEL = 64          /* float; add the number from motes_world_channel */
} motes_attribute;

typedef enum motes_value_type {
    MOTES_VALUE_FLOAT = 0,
    MOTES_VALUE_UINT64 = 1,
    MOTES_VALUE_UINT8 = 2
} motes_value_type;

typedef enum motes_access {
    MOTES_READABLE = 1,
    MOTES_WRITABLE = 2
} motes_access;

/* What a value measures, which says how it follows a change of axes, unit or origin. */
typedef enum motes_quantity {
    MOTES_QUANTITY_PLAIN = 0,     /* it follows none */
    MOTES_QUANTITY_POINT = 1,     /* all three */
    MOTES_QUANTITY_VECTOR = 2,    /* the axes and the unit */
    MOTES_QUANTITY_DIRECTION = 3, /* the axes */
    MOTES_QUANTITY_ROTATION = 4,  /* the axes */
    MOTES_QUANTITY_LENGTH = 5,    /* the unit */
    MOTES_QUANTITY_COLOR = 6      /* none; it is linear RGB */
} motes_quantity;

/* The families of file formats that have their own names for attributes. */
typedef enum motes_naming {
    MOTES_NAMING_PLAIN = 0, /* NumPy and VTK */
    MOTES_NAMING_USD = 1,
    MOTES_NAMING_BGEO = 2,
    MOTES_NAMING_PLY = 3 /* a name for each component, between spaces */
} motes_naming;

#define MOTES_NAMINGS 4

typedef struct motes_attribute_description {
    char name[32];     /* its constant in lower case and without MOTES_, such as "time_scale" */
    uint32_t type;     /* a motes_value_type */
    uint32_t width;    /* how many of those one particle has */
    uint32_t access;   /* motes_access bits */
    uint32_t quantity; /* a motes_quantity */
    uint32_t drawn;    /* the attribute to read for a frame: its MOTES_DRAW_ form, or itself */
    int32_t file_slot; /* its place among a cache file's attributes, from 0; -1 if it has none */
    /* By motes_naming. Null if it has no slot, and for a channel, which keeps its own name. */
    const char *file_names[MOTES_NAMINGS];
} motes_attribute_description;

/* Fills `description` and returns 1, or returns 0 if no attribute has that number. To list them
 * all, try each number below MOTES_CHANNEL + MOTES_MAX_CHANNELS. */
MOTES_API int motes_attribute_describe(uint32_t attribute,
                                       motes_attribute_description *description);

/* Gives the number of the user channel called `name`, and makes it if it is new. A name is 1 to 31
 * ASCII letters, digits or underscores, and does not begin with a digit.
 * Errors: ARGUMENT, CAPACITY beyond MOTES_MAX_CHANNELS. */
MOTES_API motes_status motes_world_channel(motes_world *world, const char *name, uint32_t *channel);

/* Null if that channel has not been made. */
MOTES_API const char *motes_world_channel_name(const motes_world *world, uint32_t channel);

/* 1 if any emitter's particles have, or will be born with, other than the default value of this
 * attribute, and else 0. A renderer or a cache can leave out those that are not used. */
MOTES_API int motes_world_uses(const motes_world *world, uint32_t attribute);

/* One attribute in the caller's memory: particle i is at (char *)data + i * stride. Several columns
 * may interleave in one buffer. Nothing need be aligned, and other bytes are left alone. */
typedef struct motes_column {
    uint32_t attribute; /* a motes_attribute */
    uint32_t stride;    /* bytes; 0 for tightly packed */
    void *data;
} motes_column;

typedef enum motes_draw_mode {
    MOTES_DRAW_INTERPOLATE = 0, /* between the last two steps: smooth, and one step late */
    MOTES_DRAW_EXTRAPOLATE = 1, /* ahead along the velocity: on time, but may enter a collider */
    MOTES_DRAW_NONE = 2         /* at the latest step */
} motes_draw_mode;

/* When a particle must be alive for a range to list it. */
typedef enum motes_alive {
    MOTES_ALIVE_AT_STEP = 0, /* after the latest step */
    /* At the time that MOTES_DRAW_INTERPOLATE draws: without those born later in the latest step,
     * and with those that die later in it. For reading only, and not with `ids`. */
    MOTES_ALIVE_AT_ALPHA = 1
} motes_alive;

/* Finding place `first` among those alive at an alpha means counting the ones before it. A bookmark
 * keeps that count from one call to the next. Start it at all zeros for each new world state or
 * query. */
typedef struct motes_bookmark {
    uint64_t place;
    uint32_t emitter, tile;
} motes_bookmark;

/* Which particles a call is about: `count` of them, from place `first` or else named by `ids`. */
typedef struct motes_query {
    uint32_t size;
    uint32_t draw_mode;       /* a motes_draw_mode. Default MOTES_DRAW_INTERPOLATE */
    motes_emitter emitter;    /* only this emitter's; {0} (default) for all */
    uint64_t first;           /* default 0 */
    uint64_t count;           /* how many the columns hold; a range stops at the last particle */
    double alpha;             /* 0 to 1; negative (default) for that of the world's latest frame */
    const uint64_t *ids;      /* `count` ids in any order; null (default) for a range */
    uint32_t alive;           /* a motes_alive. Default MOTES_ALIVE_AT_STEP */
    motes_bookmark *bookmark; /* read and updated; null (default) for none */
} motes_query;

MOTES_API void motes_query_init(motes_query *query, size_t size);

/* Fills up to 32 columns in one pass. `count`, which may be null, gets the number of particles.
 * Allocates nothing. Errors: ARGUMENT, NOT_FOUND for a stale emitter or an id that is not alive. */
MOTES_API motes_status motes_particles_read(const motes_world *world, const motes_query *query,
                                            const motes_column *columns, size_t column_count,
                                            uint64_t *count);

/* How many particles the query names, up to its `count`. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_particles_count(const motes_world *world, const motes_query *query,
                                             uint64_t *count);

/* The short way to draw: writes the interpolated positions of up to `capacity` particles. */
MOTES_API motes_status motes_particles_draw(const motes_world *world, void *positions,
                                            uint32_t stride, uint64_t capacity, uint64_t *count);

/* Applies the columns in order. The first write of an optional attribute allocates room for it,
 * as does that of a velocity or impulse in a world with colliders.
 * Errors: ARGUMENT for any value out of range, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_particles_write(motes_world *world, const motes_query *query,
                                             const motes_column *columns, size_t column_count);

/* Adds `count` particles now. The emitter draws whatever the columns leave out. Their ids count up
 * from `first_id`, which may be null. An emitter with no `capacity` of its own grows to fit.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, CAPACITY if they do not all fit. */
MOTES_API motes_status motes_particles_add(motes_world *world, motes_emitter emitter,
                                           uint64_t count, const motes_column *columns,
                                           size_t column_count, uint64_t *first_id);

/* Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_particles_remove(motes_world *world, const motes_query *query);

#ifdef __cplusplus
}
#endif
#endif
