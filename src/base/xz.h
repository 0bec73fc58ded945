/* Points and vectors on the ground plan, where y plays no part. */
#ifndef MOTES_BASE_XZ_H
#define MOTES_BASE_XZ_H

#include "base/vec3.h"

typedef struct motes_xz {
    float x, z;
} motes_xz;

static inline motes_xz xz(float x, float z) {
    motes_xz made = {x, z};
    return made;
}

static inline motes_xz xz_of(motes_vec3 a) {
    return xz(a.x, a.z);
}

static inline motes_vec3 xz_at_height(motes_xz a, float y) {
    return vec3(a.x, y, a.z);
}

static inline motes_xz xz_add(motes_xz a, motes_xz b) {
    return xz(a.x + b.x, a.z + b.z);
}

static inline motes_xz xz_sub(motes_xz a, motes_xz b) {
    return xz(a.x - b.x, a.z - b.z);
}

static inline motes_xz xz_scale(motes_xz a, float factor) {
    return xz(a.x * factor, a.z * factor);
}

/* a + b * factor */
static inline motes_xz xz_along(motes_xz a, motes_xz b, float factor) {
    return xz_add(a, xz_scale(b, factor));
}

static inline float xz_dot(motes_xz a, motes_xz b) {
    return a.x * b.x + a.z * b.z;
}

/* Above 0 if `b` points to the right of `a`, for someone who stands on the ground. */
static inline float xz_cross(motes_xz a, motes_xz b) {
    return a.x * b.z - a.z * b.x;
}

static inline motes_xz xz_right(motes_xz a) {
    return xz(-a.z, a.x);
}

static inline float xz_length(motes_xz a) {
    return sqrtf(xz_dot(a, a));
}

static inline float xz_distance(motes_xz a, motes_xz b) {
    return xz_length(xz_sub(a, b));
}

/* A vector that has next to no length stays so. */
static inline motes_xz xz_unit(motes_xz a) {
    return xz_scale(a, 1 / motes_max(xz_length(a), 1e-12f));
}

/* The point of the segment from `a` to `b` that is nearest to `point`. */
static inline motes_xz xz_on_segment(motes_xz a, motes_xz b, motes_xz point) {
    const motes_xz way = xz_sub(b, a);
    const float share = xz_dot(xz_sub(point, a), way) / xz_dot(way, way);
    return xz_along(a, way, motes_min(motes_max(share, 0), 1));
}

#endif
