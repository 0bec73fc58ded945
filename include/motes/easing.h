/* Easing: accelerate, then decelerate to rest on a target, from any initial velocity.
 *
 * It works on the caller's arrays of any floats (positions, colours, angles), keeps no state and
 * allocates nothing, so any thread may call it. The bits are the same on every CPU. */
#ifndef MOTES_EASING_H
#define MOTES_EASING_H

#include <motes/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `count` values that set off together and arrive together. */
typedef struct motes_easing_def {
    uint32_t size;
    float period; /* for angles, a full turn in their unit: go the shorter way. Default 0, none */
    size_t count;
    const float *from;     /* the values at time 0 */
    const float *velocity; /* their change a second at time 0; null (default) for at rest */
    const float *to;
    double duration; /* s, from 0 to 1e9. Default 1 */
} motes_easing_def;

MOTES_API void motes_easing_def_init(motes_easing_def *def, size_t size);

/* Writes the `count` values, and velocities unless that is null, `time` seconds after the start.
 * From `duration` on they are exactly `to` and 0. Angles are not wrapped: they count from `from` in
 * the first half and from `to` in the second, so they may jump by whole turns in between.
 *
 * An output may be the very same array as an input, but must not overlap one otherwise. To retarget
 * without a jolt, ease into `from` and `velocity`, change `to`, and count time from 0 again.
 * Errors: ARGUMENT for a negative time or anything not finite. */
MOTES_API motes_status motes_ease(const motes_easing_def *def, double time, float *values,
                                  float *velocities);

#ifdef __cplusplus
}
#endif
#endif
