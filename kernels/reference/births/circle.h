#ifndef MOTES_KERNELS_REFERENCE_BIRTHS_CIRCLE_H
#define MOTES_KERNELS_REFERENCE_BIRTHS_CIRCLE_H

#include "base/quat.h"

static motes_vec3 around_y(double radius, double height, double turns) {
    double sine, cosine;
    motes_sin_cos(turns, &sine, &cosine);
    return vec3((float)(radius * cosine), (float)height, (float)(radius * sine));
}

/* Uniform over the cap of the unit sphere that lies above `lowest`. */
static motes_vec3 on_cap(double lowest, float u, float v) {
    double height = 1 - u * (1 - lowest);
    return around_y(sqrt(fmax(1 - height * height, 0)), height, v);
}

#endif
