#ifndef MOTES_KERNELS_REFERENCE_FORCES_FALLOFF_H
#define MOTES_KERNELS_REFERENCE_FORCES_FALLOFF_H

#include "base/vec3.h"
#include "kernels/field.h"

static float falloff_depth(const motes_falloff *falloff, motes_vec3 x) {
    if (falloff->radius == 0) {
        return 1;
    }
    float inside = falloff->radius - vec3_length(vec3_sub(x, falloff->center));
    return motes_min(motes_max(inside * falloff->steepness, 0), 1);
}

static float falloff_weight(const motes_falloff *falloff, motes_vec3 x) {
    float t = falloff_depth(falloff, x);
    return t * t * (3 - 2 * t);
}

#endif
