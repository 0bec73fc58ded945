/* A world holds emitters, forces and colliders, and steps their particles.
 *
 * Worlds share nothing, so different threads may use different worlds. Calls that take a const
 * world may run at the same time as each other; any other call needs the world to itself. */
#ifndef MOTES_WORLD_H
#define MOTES_WORLD_H

#include <motes/base.h>
#include <motes/cpu.h>
#include <motes/scheduler.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_world motes_world;

/* The most particles that one emitter can hold. */
#define MOTES_MAX_CAPACITY 2000000000u
#define MOTES_MAX_THREADS 1024u

typedef enum motes_integrator {
    MOTES_SEMI_IMPLICIT = 0,   /* first order; energy stays bounded */
    MOTES_EXPLICIT_EULER = 1,  /* first order; gains energy */
    MOTES_VELOCITY_VERLET = 2, /* second order; evaluates forces twice a step */
    MOTES_POSITION_VERLET = 3  /* second order; velocity is the mean over the last step */
} motes_integrator;

typedef enum motes_lock {
    MOTES_LOCK_NONE = 0,
    MOTES_LOCK_X = 1,
    MOTES_LOCK_Y = 2,
    MOTES_LOCK_Z = 3
} motes_lock;

/* Receives a world's replay log piece by piece (replay.h). Returns 0, or nonzero on failure. */
typedef struct motes_sink {
    int (*write)(void *user, const void *bytes, size_t size);
    void *user;
} motes_sink;

typedef struct motes_world_def {
    uint32_t size;
    uint32_t integrator; /* a motes_integrator. Default MOTES_SEMI_IMPLICIT */
    uint64_t seed;       /* of every random draw. Default 0 */
    uint64_t capacity;   /* most particles alive in all; 0 (default) leaves it to each emitter */
    uint32_t isa;        /* a motes_isa. Default MOTES_ISA_AUTO */
    uint32_t threads;    /* 0 (default) for motes_default_threads(), or 8 with parallel_for */
    const motes_time_def *time; /* copied; null (default) for 60 steps a second */
    motes_allocator allocator;
    motes_timer timer;
    motes_parallel_for parallel_for;
    motes_sink record; /* where to write a replay log; none by default */
    /* Where the world's float coordinates have their zero. Keep it near the action. */
    double origin[3];
    /* A motes_lock, for 2D: particles are born level with their emitter along that axis, and never
     * move along it. Default MOTES_LOCK_NONE. */
    uint32_t lock;
    uint32_t event_capacity; /* most events that can wait to be taken. Default 4,096 */
    /* Holds only one in `shard_count` (default 1, up to 65,536) of each emitter's particles, so
     * that the shards' hashes add up to the whole world's. Whatever makes one particle depend on
     * another gives MOTES_ERROR_UNSUPPORTED: a `capacity`, sub-emitters, motes_particles_add. */
    uint32_t shard_index, shard_count;
} motes_world_def;

MOTES_API void motes_world_def_init(motes_world_def *def, size_t size);

/* `def` may be null for the defaults. Errors: ARGUMENT, MEMORY, UNSUPPORTED for a missing ISA. */
MOTES_API motes_status motes_world_create(const motes_world_def *def, motes_world **world);
MOTES_API void motes_world_destroy(motes_world *world);

/* Runs one frame of `frame_time` real seconds under the world's scheduler. `frame` may be null.
 * Errors: ARGUMENT for a negative or non-finite time, and those of motes_world_step. */
MOTES_API motes_status motes_world_advance(motes_world *world, double frame_time,
                                           motes_frame *frame);

/* Runs exactly `steps` steps, also while paused, and leaves alpha at 1. It allocates only for
 * an emitter that outgrows its room.
 * Errors: STATE in a callback. MEMORY or CAPACITY if an emitter could not grow: the steps have
 * then been run, without the births that did not fit. */
MOTES_API motes_status motes_world_step(motes_world *world, uint64_t steps);

/* Reads or changes the step rate, time scale and guards. Errors: ARGUMENT. */
MOTES_API motes_status motes_world_get_time(const motes_world *world, motes_time_def *def);
MOTES_API motes_status motes_world_set_time(motes_world *world, const motes_time_def *def);

/* Grows the emitters that have no `capacity` of their own, so that the steps of the next `seconds`
 * of simulated time need not allocate. It covers the instances of effects that are playing, but
 * not later spawns. It costs next to nothing when they have the room already.
 * Errors: ARGUMENT, MEMORY, CAPACITY. */
MOTES_API motes_status motes_world_reserve(motes_world *world, double seconds);

/* Moves the origin by `offset`, and everything in the world by the opposite, so that nothing moves
 * in the larger world, nor is drawn moving. Errors: ARGUMENT. */
MOTES_API motes_status motes_world_shift_origin(motes_world *world, motes_vec3 offset);

/* Turns the load governor on (1) or off (0). While motes_world_advance cannot keep real time inside
 * the budget, it thins every kind of birth, lowest priority first. A budget of 0 leaves it idle. */
MOTES_API motes_status motes_world_set_governor(motes_world *world, int enabled);

/* `step` counts the steps finished so far. A callback runs on the stepping thread, and may read and
 * change the world, but not step or destroy it. */
typedef void motes_step_callback(void *user, motes_world *world, uint64_t step);

/* Either may be null. While one is set, each step takes its own pass over memory. */
MOTES_API motes_status motes_world_set_step_callbacks(motes_world *world,
                                                      motes_step_callback *before,
                                                      motes_step_callback *after, void *user);

typedef struct motes_world_stats {
    uint32_t size;
    uint32_t isa;        /* the motes_isa in use, never AUTO */
    uint64_t threads;    /* the most that it uses */
    uint64_t steps;      /* run so far */
    double time;         /* simulated seconds so far */
    double alpha;        /* left by the latest frame */
    uint64_t particles;  /* alive now */
    uint64_t born;       /* so far; unless it is a shard, also the next id */
    uint64_t refused;    /* births that found no room */
    uint64_t non_finite; /* particles removed because their state overflowed */
    double origin[3];
    uint64_t instances;        /* of effects, alive now */
    uint32_t integrator, lock; /* as in its def */
} motes_world_stats;

MOTES_API motes_status motes_world_get_stats(const motes_world *world, motes_world_stats *stats);

/* The sum, modulo 2^64, of a hash of each particle's id, position and velocity. It is the same on
 * every ISA and thread count, however the steps were grouped. 0 for a null or empty world. */
MOTES_API uint64_t motes_world_hash(const motes_world *world);

/* Lends the world's threads, or its `parallel_for`, to work of your own: calls task(context, i) for
 * each i below `count`, in motes' floating-point mode, and returns when all have finished. Tasks
 * must not wait for each other. With a null world, they run on the calling thread. */
MOTES_API void motes_world_run_tasks(const motes_world *world, motes_task *task, void *context,
                                     uint32_t count);

/* How many threads that has. 1 for a null world. */
MOTES_API uint32_t motes_world_threads(const motes_world *world);

#ifdef __cplusplus
}
#endif
#endif
