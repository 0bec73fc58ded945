/* The lengths of a walker that follow from its radius. Steps and the builder of walkable surfaces
 * must agree on them. */
#ifndef MOTES_BASE_BODY_SIZE_H
#define MOTES_BASE_BODY_SIZE_H

#include "base/vec3.h"

#include <motes/crowd.h>

/* A walker with no radius is treated as one of this, m. */
#define MOTES_USUAL_RADIUS 0.25f

typedef struct motes_body_size {
    float radius; /* never 0 */
    float step_height, height;
} motes_body_size;

/* 1 for the radii that people are given, and in proportion beyond them. */
static inline float motes_size_against_people(float radius, float largest_person) {
    return radius / motes_min(motes_max(radius, 0.1f), largest_person);
}

static inline motes_body_size motes_body_size_of(const motes_agent_def *def, float largest_radius) {
    const float radius = largest_radius > 0 ? largest_radius : MOTES_USUAL_RADIUS;
    const float size = motes_size_against_people(radius, 0.6f);
    const float step = def->step_height >= 0 ? def->step_height
                       : def->height > 0     ? motes_min(0.4f * size, def->height / 2)
                                             : 0.4f * size;
    const motes_body_size body = {radius, step,
                                  def->height > 0 ? def->height : motes_max(1.8f * size, 2 * step)};
    return body;
}

#endif
