/* Triangles, and arithmetic on them in doubles. */
#ifndef MOTES_GEOMETRY_TRIANGLE_H
#define MOTES_GEOMETRY_TRIANGLE_H

#include "base/vec3.h"

typedef struct motes_triangle {
    motes_vec3 corners[3]; /* anticlockwise seen from the front */
} motes_triangle;

typedef struct dvec {
    double x, y, z;
} dvec;

static inline dvec dvec3(double x, double y, double z) {
    const dvec made = {x, y, z};
    return made;
}

static inline dvec dvec_of(motes_vec3 a) {
    return dvec3(a.x, a.y, a.z);
}

static inline motes_vec3 dvec_rounded(dvec a) {
    return vec3((float)a.x, (float)a.y, (float)a.z);
}

static inline dvec dvec_sub(dvec a, dvec b) {
    return dvec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline dvec dvec_between(motes_vec3 from, motes_vec3 to) {
    return dvec_sub(dvec_of(to), dvec_of(from));
}

static inline dvec dvec_scale(dvec a, double factor) {
    return dvec3(a.x * factor, a.y * factor, a.z * factor);
}

/* a + b * factor */
static inline dvec dvec_along(dvec a, dvec b, double factor) {
    return dvec3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

static inline double dvec_dot(dvec a, dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dvec_cross(dvec a, dvec b) {
    return dvec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double dvec_length(dvec a) {
    return sqrt(dvec_dot(a, a));
}

static inline double dvec_taxicab(dvec a) {
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

/* Divides, so that a vector along an axis gives exactly 1. */
static inline dvec dvec_unit(dvec a) {
    double length = dvec_length(a);
    return length > 0 ? dvec3(a.x / length, a.y / length, a.z / length) : a;
}

/* Points to the front, and is twice as long as the area. */
static inline dvec triangle_cross(const motes_triangle *t) {
    return dvec_cross(dvec_between(t->corners[0], t->corners[1]),
                      dvec_between(t->corners[0], t->corners[2]));
}

static inline dvec triangle_normal(const motes_triangle *t) {
    return dvec_unit(triangle_cross(t));
}

typedef struct motes_aabb {
    motes_vec3 min, max;
} motes_aabb;

static inline motes_aabb bounds_empty(void) {
    const motes_aabb bounds = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    return bounds;
}

static inline motes_aabb bounds_joined(motes_aabb a, motes_aabb b) {
    const motes_aabb bounds = {vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
    return bounds;
}

/* The largest magnitude of any coordinate. */
static inline float bounds_magnitude(motes_aabb a) {
    motes_vec3 most = vec3_max(vec3_abs(a.min), vec3_abs(a.max));
    return motes_max(most.x, motes_max(most.y, most.z));
}

static inline motes_aabb triangle_bounds(const motes_triangle *t) {
    const motes_aabb bounds = {vec3_min(vec3_min(t->corners[0], t->corners[1]), t->corners[2]),
                               vec3_max(vec3_max(t->corners[0], t->corners[1]), t->corners[2])};
    return bounds;
}

#endif
