/* An emitter gives birth to particles and owns them until they die. */
#ifndef MOTES_EMITTER_H
#define MOTES_EMITTER_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Handles are never reused, so a stale one gives MOTES_ERROR_NOT_FOUND. {0} names nothing. */
typedef struct motes_emitter {
    uint64_t id;
} motes_emitter;

/* The longest finite life, in seconds. Ages stop counting here too. */
#define MOTES_MAX_LIFE 28800.0f

typedef enum motes_shape {
    MOTES_SHAPE_POINT = 0,
    MOTES_SHAPE_BOX = 1 /* anywhere inside `extent` */
} motes_shape;

typedef struct motes_emitter_def {
    uint32_t size;
    uint32_t shape;      /* a motes_shape. Default MOTES_SHAPE_POINT */
    motes_vec3 position; /* the shape's centre */
    motes_vec3 extent;   /* a box's full size. Default 1, 1, 1 */

    uint64_t count; /* born when the emitter is added */
    double rate;    /* births a second: floor(rate * t) have been born after t seconds */
    /* Most particles alive; births beyond it are refused and counted. With 0 (default) it is
     * derived from count, rate and life. Particles that live for ever get the world's capacity, or
     * else room for 10 s of births: see motes_world_reserve. */
    uint64_t capacity;

    motes_vec3_range velocity; /* m/s */
    motes_range life;          /* s, up to MOTES_MAX_LIFE. Default INFINITY at both ends */
    motes_range radius;        /* m. Default 0 */
    motes_range mass;          /* kg, above 0; matters to FORCE and IMPULSE only. Default 1 */

    /* Scales the step length of all its particles, and its births, from 0 (frozen) to 1,000.
     * Default 1. */
    float time_scale;
    int32_t priority; /* the governor thins lower priorities first. Default 0 */
} motes_emitter_def;

MOTES_API void motes_emitter_def_init(motes_emitter_def *def, size_t size);

/* `emitter` may be null. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_emitter_add(motes_world *world, const motes_emitter_def *def,
                                         motes_emitter *emitter);

/* Set def->size before reading. A change of `count` has no effect, and particles already born keep
 * their values. Errors: ARGUMENT, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_emitter_get(const motes_world *world, motes_emitter emitter,
                                         motes_emitter_def *def);
MOTES_API motes_status motes_emitter_set(motes_world *world, motes_emitter emitter,
                                         const motes_emitter_def *def);

/* Removes its particles too. To let them live on, set the rate to 0 instead. Errors: NOT_FOUND. */
MOTES_API motes_status motes_emitter_remove(motes_world *world, motes_emitter emitter);

typedef struct motes_emitter_stats {
    uint32_t size;
    float throttle;     /* the share of its rate that the governor allows, 0 to 1 */
    uint64_t particles; /* alive now */
    uint64_t capacity;
    uint64_t born;
    uint64_t refused;
} motes_emitter_stats;

MOTES_API motes_status motes_emitter_get_stats(const motes_world *world, motes_emitter emitter,
                                               motes_emitter_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
