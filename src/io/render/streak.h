/* How far back motion blur reaches, in pictures and in the viewer. */
#ifndef MOTES_IO_RENDER_STREAK_H
#define MOTES_IO_RENDER_STREAK_H

#include "base/vec3.h"

/* The seconds to go back along `draw_velocity`: the shutter's, but not past the particle's birth.
 * Its age and `velocity` are in its own time, and the rest in the world's. */
static inline float motes_streak_seconds(float shutter, float age, motes_vec3 velocity,
                                         motes_vec3 draw_velocity) {
    const float drawn = vec3_largest(draw_velocity);
    return drawn > 0 ? motes_min(age * (vec3_largest(velocity) / drawn), shutter) : 0;
}

#endif
