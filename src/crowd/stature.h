/* The settings of one emitter's walkers, with the defaults that depend on their size worked out. */
#ifndef MOTES_CROWD_STATURE_H
#define MOTES_CROWD_STATURE_H

#include "base/body_size.h"
#include "kernels/walking.h"

typedef struct motes_stature {
    motes_gait gait;
    float radius; /* the largest; never 0 */
    float step_height;
    float level, rise; /* the cosine and tangent of the steepest slope */
    float lift;        /* a sphere this much higher clears every step and slope */
    float braking_time;
} motes_stature;

motes_stature motes_stature_of(const motes_agent_def *def, float largest_radius);

/* A point this near to the walkable surface is taken to be on it, since it stops short of walls. */
static inline float motes_surface_margin(const motes_stature *stature) {
    return 3 * stature->radius;
}

static inline float motes_top_speed(const motes_agent_def *def) {
    return def->max_speed > 0 ? def->max_speed : 2 * def->speed.max;
}

/* The seconds that it keeps between itself and where it must stop, which are enough to brake in. */
static inline float motes_braking_time(const motes_agent_def *def) {
    return motes_max(def->speed.max / def->max_acceleration, def->response_time);
}

#endif
