/* Forces that fill a world. They are accelerations: a particle's mass makes no difference. */
#ifndef MOTES_FORCE_H
#define MOTES_FORCE_H

#include <motes/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_force {
    uint64_t id;
} motes_force;

typedef enum motes_force_type {
    MOTES_FORCE_GRAVITY = 0, /* `acceleration` */
    MOTES_FORCE_DRAG = 1,    /* velocity nears `wind` as exp(-rate * t); stable at any rate */
    MOTES_FORCE_SPRING = 2,  /* `strength` * (`position` - x); strength is in 1/s^2 */
    /* Toward `position`, of size `strength` / r^`decay`; it eases to 0 within about `softening`. */
    MOTES_FORCE_ATTRACTOR = 3,
    /* The same, but anticlockwise around `axis` through `position`; r is from the axis. */
    MOTES_FORCE_VORTEX = 4,
    /* Swirls about `scale` across, of root mean square `strength`, with no sources or sinks. Each
     * of `octaves` is half the size of the last and `roughness` times as strong. The pattern is
     * fixed to `position`, chosen by `seed`, and renews itself `evolution` times a second. */
    MOTES_FORCE_CURL_NOISE = 5,
    /* Slows by `rate` * speed^2, relative to `wind`; rate is in 1/m. Stable at any rate. */
    MOTES_FORCE_QUADRATIC_DRAG = 6,
    MOTES_FORCE_SPEED_LIMIT = 7, /* at most `max_speed` */
    /* `strength` times the vector grid `geometry`, centred on `position`: trilinear, 0 outside. */
    MOTES_FORCE_VECTOR_GRID = 8,
    MOTES_FORCE_CUSTOM = 9 /* see motes_force_set_callback */
} motes_force_type;

/* As a `softening`: the force eases off only where a step could not follow it, so that a close pass
 * creates no energy. */
#define MOTES_SOFTENING_AUTO (-1)

/* Each type reads the fields that it names above, and those from `inner_radius` on. */
typedef struct motes_force_def {
    uint32_t size;
    uint32_t type;           /* a motes_force_type. Default MOTES_FORCE_GRAVITY */
    motes_vec3 acceleration; /* m/s^2. Default 0, -9.81, 0 */
    float rate;              /* at least 0. Default 0 */
    motes_vec3 wind;         /* m/s */
    motes_vec3 position;
    float strength;   /* default 1 */
    motes_vec3 axis;  /* any length but 0. Default 0, 1, 0 */
    uint32_t decay;   /* 0 (default), 1 or 2 */
    float softening;  /* m. Default MOTES_SOFTENING_AUTO */
    float scale;      /* m, at least 1e-6. Default 1 */
    uint32_t octaves; /* 1 (default) to 8 */
    float roughness;  /* 0 to 1. Default 0.5 */
    float evolution;  /* 1/s. Default 0 */
    uint32_t seed;
    float max_speed;         /* m/s. Default 1 */
    motes_geometry geometry; /* a vector grid, or {0} (default) */

    /* With an outer radius, the force is whole within the inner one of `position`, and fades
     * smoothly to nothing at the outer, which must not be smaller. Default 0: no falloff. */
    float inner_radius, outer_radius;
    uint64_t layers; /* it acts on emitters that share one of these bits. Default all */

    /* Makes it part of an effect (effect.h), so that it acts only on that effect's particles. It is
     * placed and turned with each instance, but gravity and wind keep the world's directions, and
     * noise with no falloff stays fixed in the world. Noise evolves by the world's clock, unless
     * `evolution` has keys. Default {0} */
    motes_effect effect;
    /* A bit for each of the effect's emitters that it acts on, in the order in which they were
     * added. Default all */
    uint64_t effect_emitters;
} motes_force_def;

MOTES_API void motes_force_def_init(motes_force_def *def, size_t size);

/* `force` may be null. Set def->size before reading. Errors: ARGUMENT, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_force_add(motes_world *world, const motes_force_def *def,
                                       motes_force *force);
MOTES_API motes_status motes_force_get(const motes_world *world, motes_force force,
                                       motes_force_def *def);
MOTES_API motes_status motes_force_set(motes_world *world, motes_force force,
                                       const motes_force_def *def);
MOTES_API motes_status motes_force_remove(motes_world *world, motes_force force);

/* Up to 256 particles of one emitter, as an array for each axis. Some may have just died. */
typedef struct motes_force_tile {
    uint32_t size;
    uint32_t count; /* the arrays are padded to a multiple of 16, which may be read and written */
    motes_emitter emitter;
    double time; /* the world's, s */
    const float *position[3], *velocity[3];
    float *acceleration[3]; /* all 0; write the result here */
} motes_force_tile;

/* Runs on any of the world's threads, several at once, and must not call motes or change the
 * floating-point mode, which is the standard one. Tiles come in no fixed order of place or time.
 * Results keep the same bits everywhere if each depends on its own particle and the time alone. */
typedef void motes_force_callback(void *user, const motes_force_tile *tile);

/* A custom force does nothing while its callback is null. A replay log cannot be played past the
 * setting of one. Errors: ARGUMENT for another type, NOT_FOUND. */
MOTES_API motes_status motes_force_set_callback(motes_world *world, motes_force force,
                                                motes_force_callback *callback, void *user);

#ifdef __cplusplus
}
#endif
#endif
