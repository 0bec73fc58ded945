/* An effect is a template of emitters and forces, which is made once and played many times.
 *
 * Each playing is an instance, with its own pose, clock and seed. All the instances of an effect
 * keep their particles in the pools of its emitters, so a thousand small ones cost little more than
 * their particles do.
 *
 * To build an effect, add an empty one, and then emitters and forces whose defs name it as their
 * `effect`. They are read, changed, animated and removed as any others are. Their places count from
 * an instance's pose, and their times and keyframes from its spawn. An emitter's `time_scale` can
 * change only while no instance is playing. */
#ifndef MOTES_EFFECT_H
#define MOTES_EFFECT_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Handles are never reused, so a stale one gives MOTES_ERROR_NOT_FOUND. {0} names nothing. */
typedef struct motes_effect {
    uint64_t id;
} motes_effect;

typedef struct motes_instance {
    uint64_t id;
} motes_instance;

/* See rules.h. */
typedef struct motes_parameter {
    uint64_t id;
} motes_parameter;

typedef struct motes_parameter_value {
    motes_parameter parameter;
    motes_vec3 value; /* a float is its x */
    uint32_t unused;
} motes_parameter_value;

#define MOTES_MAX_EFFECT_EMITTERS 64
/* That can be alive in a world at once. */
#define MOTES_MAX_INSTANCES 4194304

typedef struct motes_effect_def {
    uint32_t size;
    /* With 1, removing it also removes the geometry that its emitters and forces then use, unless
     * something else uses it. Default 0 */
    uint32_t owns_geometry;
    uint64_t seed; /* mixed into that of each instance. Default 0 */
} motes_effect_def;

MOTES_API void motes_effect_def_init(motes_effect_def *def, size_t size);

/* `def` may be null for the defaults. Errors: ARGUMENT, MEMORY, UNSUPPORTED in a shard. */
MOTES_API motes_status motes_effect_add(motes_world *world, const motes_effect_def *def,
                                        motes_effect *effect);

/* Removes its emitters, forces, rules, parameters and instances too, with their particles. Errors:
 * NOT_FOUND. */
MOTES_API motes_status motes_effect_remove(motes_world *world, motes_effect effect);

typedef struct motes_instance_def {
    uint32_t size;
    motes_vec3 position;
    motes_quat rotation;
    /* How fast its clock and its particles run, from 0 (frozen) to 1,000. A particle's
     * MOTES_TIME_SCALE includes it, and changes in proportion. Default 1 */
    float time_scale;
    /* Instances of an effect that have one seed give birth alike, whatever else is playing. With 0
     * (default), each gets a new one from the world's seed, which motes_instance_get then gives. */
    uint64_t seed;
    /* In its own seconds: how long it waits before it plays, and for how long it then has births of
     * its own. Defaults 0 and INFINITY */
    double delay, duration;
    /* Values of its own for some of its effect's parameters (rules.h), which it keeps until they
     * are given again. They are copied, and motes_instance_get leaves these empty. Default none */
    const motes_parameter_value *parameters;
    uint64_t parameter_count;
} motes_instance_def;

MOTES_API void motes_instance_def_init(motes_instance_def *def, size_t size);

/* Starts an instance, which gives birth to each emitter's `count` at once, or after its `delay`. It
 * retires itself in the step after which it has no particles and no births to come, or a step later
 * if a `draw` rule may still show its last. It allocates only when more instances or particles are
 * alive than there has been room for, and for the effect's first instance that is turned, has a
 * time scale other than 1, or has its own value of a parameter. `def` and `instance` may be null.
 * Errors: ARGUMENT, NOT_FOUND, MEMORY, CAPACITY; none leaves an instance. */
MOTES_API motes_status motes_effect_spawn(motes_world *world, motes_effect effect,
                                          const motes_instance_def *def, motes_instance *instance);

/* 1 until it has retired or been killed, and then 0. */
MOTES_API int motes_instance_alive(const motes_world *world, motes_instance instance);

/* Set def->size before reading. A new pose is a teleport; motes_move (animation.h) moves an
 * instance steadily. Particles that are already born stay where they are, but take up a new time
 * scale. The seed and the delay cannot be changed. Errors: ARGUMENT, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_instance_get(const motes_world *world, motes_instance instance,
                                          motes_instance_def *def);
MOTES_API motes_status motes_instance_set(motes_world *world, motes_instance instance,
                                          const motes_instance_def *def);

/* Ends its own births. Its particles live out their lives, and still feed their sub-emitters.
 * Errors: NOT_FOUND. */
MOTES_API motes_status motes_instance_stop(motes_world *world, motes_instance instance);

/* Removes it and its particles at once, with no events. Errors: NOT_FOUND. */
MOTES_API motes_status motes_instance_kill(motes_world *world, motes_instance instance);

typedef struct motes_instance_stats {
    uint32_t size;
    uint32_t stopped;
    motes_effect effect;
    double time;        /* its own seconds since it began to play; negative while it waits */
    uint64_t particles; /* alive now */
} motes_instance_stats;

MOTES_API motes_status motes_instance_get_stats(const motes_world *world, motes_instance instance,
                                                motes_instance_stats *stats);

/* Lists up to `capacity` of an effect's instances, oldest first. `count` gets how many it has.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_effect_instances(const motes_world *world, motes_effect effect,
                                              motes_instance *instances, uint64_t capacity,
                                              uint64_t *count);

#ifdef __cplusplus
}
#endif

#endif
