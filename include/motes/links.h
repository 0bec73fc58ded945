/* Links between two particles, or between a particle and the world: ropes, chains and cloth.
 *
 * A link acts on particles' centres, and goes when either particle dies. */
#ifndef MOTES_LINKS_H
#define MOTES_LINKS_H

#include <motes/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a particle's id. */
#define MOTES_LINK_WORLD UINT64_MAX
#define MOTES_MAX_LINKS 100000000

/* Handles count from 1 in order of adding, and are never reused. */
typedef struct motes_link {
    uint64_t id;
} motes_link;

/* The last three start from where `a` is, relative to the other end, when the link is added. Their
 * axis keeps its direction in the world. */
typedef enum motes_link_type {
    MOTES_LINK_DISTANCE = 0, /* keeps `length` */
    MOTES_LINK_ROPE = 1,     /* keeps within `length` */
    MOTES_LINK_SPRING = 2,   /* tends to `length`, and keeps its length within `limits` */
    MOTES_LINK_PIN = 3,      /* `a` stays */
    MOTES_LINK_HINGE = 4,    /* `a` turns about `axis` through the other end */
    MOTES_LINK_SLIDER = 5    /* `a` moves along `axis` */
} motes_link_type;

typedef struct motes_link_def {
    uint32_t size;
    uint32_t type; /* a motes_link_type. Default MOTES_LINK_DISTANCE */
    uint64_t a, b; /* particle ids. `b` may be MOTES_LINK_WORLD, the default */
    /* The world's end. A pin or slider ignores what is given, and takes the position of `a`. */
    motes_vec3 anchor;
    motes_vec3 axis; /* any length but 0. Default {0, 1, 0} */
    float length;    /* m; negative (default) for the present distance */
    float stiffness; /* of a spring, N/m. Default 100 */
    float damping;   /* of a spring, N s/m. Default 0 */
    /* A spring's length, a slider's travel in m, or a hinge's anticlockwise turn in radians, of
     * which -pi to pi counts. Default -INFINITY to INFINITY. */
    motes_range limits;
    /* It breaks after a step in which it passes on more than this, N s. Default INFINITY. */
    float break_impulse;
} motes_link_def;

MOTES_API void motes_link_def_init(motes_link_def *def, size_t size);

/* Adds `count` links, whose handles count up from `first`, which may be null.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, CAPACITY, UNSUPPORTED in a shard. */
MOTES_API motes_status motes_links_add(motes_world *world, const motes_link_def *defs, size_t count,
                                       motes_link *first);

/* Takes time in proportion to all the world's links, so remove many at once.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_links_remove(motes_world *world, const motes_link *links,
                                          size_t count);

/* Gives links to the world new anchors, to which they glide: by the end of the next frame of
 * motes_world_advance, or else during the next step. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_links_move(motes_world *world, const motes_link *links,
                                        const motes_vec3 *anchors, size_t count);

/* The same, but the anchors are there at once and at rest. To teleport a cloth, write its
 * particles' positions too. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_links_place(motes_world *world, const motes_link *links,
                                         const motes_vec3 *anchors, size_t count);

MOTES_API uint64_t motes_links_count(const motes_world *world);

/* Lists up to `capacity` links by rising handle. Either array may be null. Set the `size` of the
 * first def. Errors: ARGUMENT. */
MOTES_API motes_status motes_links_read(const motes_world *world, motes_link *links,
                                        motes_link_def *defs, uint64_t capacity, uint64_t *count);

typedef struct motes_link_break {
    motes_link link;
    uint64_t a, b;
    double time;   /* the world's, at the end of the step */
    float impulse; /* that broke it, N s */
    uint32_t type; /* a motes_link_type */
} motes_link_break;

/* Takes up to `capacity` of the oldest breaks, by step and then handle. `break_size` is
 * sizeof(motes_link_break). There is room for as many as the world has ever had links at once;
 * `lost`, which may be null, gets the number beyond that since the last call. Errors: ARGUMENT. */
MOTES_API motes_status motes_links_take_breaks(motes_world *world, motes_link_break *breaks,
                                               size_t break_size, uint64_t capacity,
                                               uint64_t *count, uint64_t *lost);

/* Which particles of a cloth are pinned to the world. */
typedef enum motes_cloth_pin {
    MOTES_PIN_TOP_LEFT = 1, /* the first particle */
    MOTES_PIN_TOP_RIGHT = 2,
    MOTES_PIN_BOTTOM_LEFT = 4,
    MOTES_PIN_BOTTOM_RIGHT = 8,
    MOTES_PIN_TOP = 16, /* the whole first row */
    MOTES_PIN_BOTTOM = 32,
    MOTES_PIN_LEFT = 64,
    MOTES_PIN_RIGHT = 128
} motes_cloth_pin;

/* A sheet of linked particles. With one row it is a chain. */
typedef struct motes_cloth_def {
    uint32_t size;
    uint32_t pins;          /* motes_cloth_pin bits. Default 0 */
    motes_emitter emitter;  /* gives the particles everything but their positions */
    uint32_t columns, rows; /* of particles. Default 2 and 1 */
    motes_vec3 position;    /* of the top left corner */
    motes_vec3 across;      /* from there to the top right. Default {1, 0, 0} */
    motes_vec3 down;        /* from there to the bottom left. Default {0, -1, 0} */
    /* The stiffness of each link, N/m: 0 leaves it out, and INFINITY makes a distance link. */
    float stiffness;     /* along rows and columns. Default INFINITY */
    float shear;         /* across each square's diagonals. Default 0 */
    float bend;          /* to the next particle but one. Default 0 */
    float damping;       /* of each spring, N s/m. Default 0 */
    float break_impulse; /* of each link but the pins. Default INFINITY */
} motes_cloth_def;

MOTES_API void motes_cloth_def_init(motes_cloth_def *def, size_t size);

/* Adds the particles row by row, with ids from `first_id`. Adds the pins in the same order, with
 * handles from `first_link`, and then the other links. Either output may be null.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, CAPACITY, UNSUPPORTED in a shard. */
MOTES_API motes_status motes_cloth_add(motes_world *world, const motes_cloth_def *def,
                                       uint64_t *first_id, motes_link *first_link);

#ifdef __cplusplus
}
#endif
#endif
