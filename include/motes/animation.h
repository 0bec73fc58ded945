/* Changing an emitter, force, collider or parameter over time. `handle` is the `id` of any of them.
 */
#ifndef MOTES_ANIMATION_H
#define MOTES_ANIMATION_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOTES_MAX_KEYS 1000000u

/* How a value goes from one key to the next. */
typedef enum motes_blend {
    MOTES_BLEND_LINEAR = 0,
    MOTES_BLEND_EASE = 1, /* speeds up from rest, then slows to rest */
    MOTES_BLEND_HOLD = 2  /* stays, then jumps */
} motes_blend;

typedef struct motes_key {
    double time;    /* the world's, s */
    float value[7]; /* the field's numbers in order, such as x, y, z or min, max; the rest 0 */
    uint32_t blend; /* a motes_blend, toward the next key */
} motes_key;

/* Makes a def field, named as in C (such as "position" or "rate"), follow keys that are in order of
 * time. It holds the first value before them and the last after. A jump, by MOTES_BLEND_HOLD or two
 * keys at one time, is a teleport. A rotation turns the shorter way.
 *
 * Any field made of floats or doubles may be animated, but for curves, bursts, channels, prewarm,
 * start, stop and a collider's steady motion. The keys are copied, and replace earlier ones. A
 * count of 0 removes them, and so does a _set call that changes the field. Errors: ARGUMENT,
 * MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_animate(motes_world *world, uint64_t handle, const char *field,
                                     const motes_key *keys, size_t count);

/* Moves steadily to this pose over the next `seconds`, so that an emitter leaves an even trail and
 * a collider pushes what it meets. Call it before motes_world_advance with the same frame time: the
 * move then ends with that frame, at any time scale and whatever steps are dropped. Any other time
 * is in simulated seconds, and 0 teleports. `rotation` may be null, and must be for a force.
 * `handle` may also be an instance's (effect.h).
 * Errors: ARGUMENT, NOT_FOUND, MEMORY for an emitter's first turn, or when more instances are
 * moved than ever before; only these allocate. */
MOTES_API motes_status motes_move(motes_world *world, uint64_t handle, motes_vec3 position,
                                  const motes_quat *rotation, double seconds);

#ifdef __cplusplus
}
#endif
#endif
