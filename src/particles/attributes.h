/* The one table of what a particle has. Storage, births, reading, writing, snapshots, cache files
 * and the Python package all follow it.
 *
 * A pool stores a particle as components, which are 32-bit words. An attribute is a few
 * neighbouring components, or is worked out from them when it is read.
 *
 * To add one, give it a number in <motes/particles.h>, components here, and a row in attributes.c
 * with an unused snapshot tag and file slot; there can be 63 bits in a set of components, and 32
 * slots. If it is
 * random at birth, give it a new random stream, so that no other value changes. */
#ifndef MOTES_PARTICLES_ATTRIBUTES_H
#define MOTES_PARTICLES_ATTRIBUTES_H

#include "kernels/kernels.h"

#include <assert.h>
#include <motes/particles.h>

#define MOTES_MIN_MASS 1e-18
#define MOTES_MAX_TIME_SCALE 1000
/* Of an agent's speeds, distances and times, which avoidance raises to the fourth power. */
#define MOTES_AGENT_LIMIT 1e6f
/* Seconds. A step may be as long as a whole pass, and no longer. */
#define MOTES_LONGEST_STEP ((float)MOTES_MAX_PASS_TICKS / MOTES_TICKS_PER_SECOND)

enum {
    MOTES_ROUTE_CORNERS = 4
};

typedef enum motes_component {
    MOTES_C_X,
    MOTES_C_V = MOTES_C_X + 3,
    /* Where the last step began. Valid only with a `start_kept` bit; elsewhere it is x - v * dt. */
    MOTES_C_START = MOTES_C_V + 3,
    /* The share of its last step after which a collider killed it. Valid only with a `killed`
     * bit. */
    MOTES_C_KILL_MOMENT = MOTES_C_START + 3,
    /* The share of its last step after its last bounce (turns.h). Valid only with a `turned` bit. A
     * killed particle never has that bit, so the two can share an array. */
    MOTES_C_TURN = MOTES_C_KILL_MOMENT,
    MOTES_C_ID, /* low word, high word */
    /* The rest have an array only if they vary. */
    MOTES_C_BIRTH = MOTES_C_ID + 2, /* ticks */
    MOTES_C_EXPIRY,                 /* ticks, or MOTES_NEVER */
    MOTES_C_RADIUS,
    MOTES_C_MASS,
    MOTES_C_TIME_SCALE,
    MOTES_C_AGE_CARRY,
    MOTES_C_LAST_DT, /* of the previous step, for position Verlet */
    MOTES_C_FORCE,
    MOTES_C_STUCK_TO = MOTES_C_FORCE + 3, /* its collider's handle (low word), or 0 */
    MOTES_C_COLOR,
    MOTES_C_OPACITY = MOTES_C_COLOR + 3,
    MOTES_C_ORIENTATION, /* at age 0: it has turned by spin * age since */
    MOTES_C_SPIN = MOTES_C_ORIENTATION + 4,
    MOTES_C_CHANNEL = MOTES_C_SPIN + 3,
    MOTES_C_LAST_BODY = MOTES_C_CHANNEL + MOTES_MAX_CHANNELS, /* 1 + its body last step, or 0 */
    MOTES_C_GOAL,
    MOTES_C_PREFERRED_VELOCITY = MOTES_C_GOAL + 3,
    MOTES_C_HEADING = MOTES_C_PREFERRED_VELOCITY + 3,
    MOTES_C_PREFERRED_SPEED = MOTES_C_HEADING + 3,
    MOTES_C_WAYPOINT, /* an integer: which one the goal is */
    /* An integer, with a bit for each heightfield that it came in under. A heightfield lifts a
     * particle that is put under it, but not one that came in below its rim. */
    MOTES_C_BENEATH,
    MOTES_C_ODOMETER, /* metres travelled, for sub-emitters that trail by distance */
    MOTES_C_LAST_LEG, /* the path after a pinned turn (turns.h) */
    /* Integers, for a particle of an effect: its instance's slot (step/effects/instance.h), and the
     * number from which its children's random values follow. */
    MOTES_C_INSTANCE = MOTES_C_LAST_LEG + 3,
    MOTES_C_SEED,
    MOTES_C_LOAD,       /* an integer: a liquid's strain, and the stiffness at which it has that */
    MOTES_C_LAST_SCALE, /* the time scale of the latest step, if a rule may change it after that */
    MOTES_C_GOAL_STATE,
    MOTES_C_PROGRESS, /* an integer; see progress.h */
    /* Of walkers. */
    MOTES_C_GROUND_SPEED,
    MOTES_C_WALKED,
    MOTES_C_SIGHT, /* how far it looks, or 0 before its first step */
    MOTES_C_PACE,  /* these two hold from one look to the next; see motes_walker */
    MOTES_C_DODGE,
    MOTES_C_IMPATIENCE, /* see kernels/walking.h */
    MOTES_C_FOOT,       /* how far below its centre the ground is, while it stands on a collider */
    /* Of walkers on a walkable surface, in that surface's frame. */
    MOTES_C_TRIANGLE,  /* an integer: the one that it stands on */
    MOTES_C_CLEARANCE, /* no edge of the surface is nearer */
    MOTES_C_CORNERS,   /* the next points of its route */
    MOTES_COMPONENTS = MOTES_C_CORNERS + 3 * MOTES_ROUTE_CORNERS
} motes_component;

/* A set of components is a mask. Those that every pool has share its first bit. The last three
 * are shared too: by those of an agent's progress, those of walkers, and those of a route. */
static_assert(MOTES_C_GOAL_STATE + 3 - MOTES_C_BIRTH < 63, "the top bit is MOTES_WITH_IMPACTS");

static inline uint64_t motes_component_bit(int component) {
    const int own = component < MOTES_C_GOAL_STATE
                        ? component
                        : MOTES_C_GOAL_STATE + (component >= MOTES_C_GROUND_SPEED) +
                              (component >= MOTES_C_TRIANGLE);
    return own < MOTES_C_BIRTH ? 1 : (uint64_t)2 << (own - MOTES_C_BIRTH);
}

static inline uint64_t motes_component_bits(int first, int count) {
    return count > 0 ? 2 * motes_component_bit(first + count - 1) - motes_component_bit(first) : 0;
}

#define MOTES_COMPONENT_BIT(component) motes_component_bit((int)(component))
#define MOTES_COMPONENT_BITS(first, count) motes_component_bits((int)(first), (int)(count))

/* The components that every pool has an array for. */
#define MOTES_BASE_COMPONENTS MOTES_COMPONENT_BITS(0, MOTES_C_BIRTH)

/* Each value has its own stream of random numbers, so adding one never changes another. */
typedef enum motes_random_stream {
    MOTES_RANDOM_POSITION = 0,
    MOTES_RANDOM_VELOCITY = 3,
    MOTES_RANDOM_LIFE = 6,
    MOTES_RANDOM_RADIUS,
    MOTES_RANDOM_MASS,
    MOTES_RANDOM_CHOICE, /* two */
    MOTES_RANDOM_SPEED = MOTES_RANDOM_CHOICE + 2,
    MOTES_RANDOM_SPREAD, /* two */
    MOTES_RANDOM_COLOR = MOTES_RANDOM_SPREAD + 2,
    MOTES_RANDOM_OPACITY,
    MOTES_RANDOM_TUMBLE,
    MOTES_RANDOM_SPIN = MOTES_RANDOM_TUMBLE + 3,
    MOTES_RANDOM_CHANNEL = MOTES_RANDOM_SPIN + 3,
    MOTES_RANDOM_PREFERRED_SPEED = MOTES_RANDOM_CHANNEL + MOTES_MAX_CHANNELS
} motes_random_stream;

/* Where a newborn particle's value comes from. */
typedef enum motes_birth_value {
    MOTES_BORN_BY_CODE, /* step/emit/spawn.c works it out */
    MOTES_BORN_AT_DEFAULT,
    MOTES_BORN_IN_RANGE /* at random within the emitter's range */
} motes_birth_value;

/* One row of the table. */
typedef struct motes_attribute_info {
    const char *name; /* null in a row of the table that is not used */
    uint32_t words;
    motes_component component; /* the first that it is stored in, or worked out from */

    /* For a host. */
    uint32_t access;   /* motes_access bits; 0 if only motes knows of it */
    motes_range write; /* the values that may be written */
    uint64_t needs;    /* other components that must have arrays whenever it has one */
    motes_value_type type;
    motes_quantity quantity;
    motes_attribute drawn; /* its MOTES_DRAW_ form, or 0 */

    /* For a cache file. Shards store the slots, so a new attribute takes the next free one. */
    bool is_cached;
    int32_t file_slot;
    const char *file_names[MOTES_NAMINGS];

    /* For a snapshot. */
    bool is_stored;
    uint32_t tag;
    motes_range stored; /* the values that a pool can hold; 0 to 0 for integers */

    /* For a birth. */
    float initial[4];
    motes_birth_value birth;
    motes_random_stream stream; /* of its first word */
    uint32_t range;             /* the offset in motes_emitter_def of its minima and maxima, or 0 */
    bool is_shared;             /* it needs no array while that range is a single value */
} motes_attribute_info;

/* Rows from MOTES_PRIVATE_ATTRIBUTE on have no number in the public API. */
enum {
    MOTES_PRIVATE_ATTRIBUTE = MOTES_CHANNEL + MOTES_MAX_CHANNELS,
    MOTES_ATTRIBUTE_ROWS = MOTES_PRIVATE_ATTRIBUTE + 22
};

extern const motes_attribute_info motes_attributes[MOTES_ATTRIBUTE_ROWS];

/* Runs a block for each attribute that a pool stores. */
#define MOTES_FOR_STORED(info)                                                                     \
    for (const motes_attribute_info *(info) = motes_attributes;                                    \
         (info) < motes_attributes + MOTES_ATTRIBUTE_ROWS; (info)++)                               \
        if ((info)->is_stored)

/* Null unless a host may read or write an attribute with this number. */
static inline const motes_attribute_info *motes_attribute_info_of(uint32_t attribute) {
    return attribute < MOTES_ATTRIBUTE_ROWS && motes_attributes[attribute].access
               ? &motes_attributes[attribute]
               : NULL;
}

/* All the components that must have arrays for the attribute to vary. */
static inline uint64_t motes_attribute_components(const motes_attribute_info *info) {
    return info->needs | MOTES_COMPONENT_BITS(info->component, info->words);
}

/* The minima of an attribute's range in a def. As many maxima follow them. */
static inline const float *motes_attribute_range(const motes_attribute_info *info,
                                                 const motes_emitter_def *def) {
    return (const float *)(const void *)((const char *)def + info->range);
}

#endif
