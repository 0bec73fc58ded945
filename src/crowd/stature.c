#include "crowd/stature.h"

#include "base/quat.h"

/* A limit is met with this share to spare, so that a ramp of just `max_slope` can be walked. */
#define LENIENCY 1.002f

motes_stature motes_stature_of(const motes_agent_def *def, float largest_radius) {
    const motes_body_size body = motes_body_size_of(def, largest_radius);
    const float radius = body.radius,
                space = motes_size_against_people(radius, 0.3f) * def->personal_space;
    double sine, cosine;
    motes_sin_cos(def->max_slope / (2 * MOTES_PI), &sine, &cosine);
    const float level = (float)cosine / LENIENCY, step_height = body.step_height * LENIENCY;
    return (motes_stature){{motes_top_speed(def), def->speed.max, def->max_acceleration,
                            def->horizon, body.height, (float)def->neighbors, def->range,
                            space * space},
                           radius,
                           step_height,
                           level,
                           (float)(sine / cosine) * LENIENCY,
                           step_height + radius * (1 / level - 1),
                           motes_braking_time(def)};
}
