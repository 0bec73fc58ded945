/* Rotations and angles in scalar code, with the same bits from any C library. */
#ifndef MOTES_BASE_QUAT_H
#define MOTES_BASE_QUAT_H

#include "base/vec3.h"

#define MOTES_PI 3.14159265358979323846

/* The columns are where the x, y and z axes go. */
typedef struct motes_basis {
    motes_vec3 x, y, z;
} motes_basis;

/* Of `turns` whole circles; within 1e-11. */
static inline void motes_sin_cos(double turns, double *sine, double *cosine) {
    double quarters = floor(4 * (turns - floor(turns)) + 0.5);
    double angle = (turns - floor(turns) - quarters / 4) * (2 * MOTES_PI), square = angle * angle;
    double s = 1, c = 1;
    static const double sine_terms[] = {1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6};
    static const double cosine_terms[] = {1.0 / 132, 1.0 / 90, 1.0 / 56, 1.0 / 30, 1.0 / 12, 0.5};
    for (int term = 0; term < 6; term++) {
        s = term < 5 ? 1 - square * sine_terms[term] * s : angle * s;
        c = 1 - square * cosine_terms[term] * c;
    }
    const double round_the_circle[5] = {s, c, -s, -c, s};
    int quadrant = (int)quarters & 3;
    *sine = round_the_circle[quadrant];
    *cosine = round_the_circle[quadrant + 1];
}

static inline motes_quat quat(float x, float y, float z, float w) {
    motes_quat made = {x, y, z, w};
    return made;
}

static inline double quat_dot(motes_quat a, motes_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

/* Zero becomes no rotation. */
static inline motes_quat quat_unit(motes_quat q) {
    double length = sqrt(quat_dot(q, q));
    return length > 0 ? quat((float)(q.x / length), (float)(q.y / length), (float)(q.z / length),
                             (float)(q.w / length))
                      : quat(0, 0, 0, 1);
}

/* b, and then a. */
static inline motes_quat quat_mul(motes_quat a, motes_quat b) {
    motes_vec3 u = vec3(a.x, a.y, a.z), v = vec3(b.x, b.y, b.z);
    motes_vec3 part = vec3_along(vec3_along(vec3_cross(u, v), v, a.w), u, b.w);
    return quat(part.x, part.y, part.z, a.w * b.w - vec3_dot(u, v));
}

/* The rotation that `spin`, in rad/s, makes in `time`. */
static inline motes_quat quat_spun(motes_vec3 spin, double time) {
    double speed =
        sqrt((double)spin.x * spin.x + (double)spin.y * spin.y + (double)spin.z * spin.z);
    double sine, cosine;
    motes_sin_cos(speed * time / (4 * MOTES_PI), &sine, &cosine);
    motes_vec3 part = vec3_scale(vec3_unit(spin), (float)sine);
    return quat(part.x, part.y, part.z, (float)cosine);
}

static inline motes_basis quat_basis(motes_quat q) {
    double x = q.x, y = q.y, z = q.z, w = q.w, norm = quat_dot(q, q), s = norm > 0 ? 2 / norm : 0;
    motes_basis basis = {vec3((float)(1 - s * (y * y + z * z)), (float)(s * (x * y + w * z)),
                              (float)(s * (x * z - w * y))),
                         vec3((float)(s * (x * y - w * z)), (float)(1 - s * (x * x + z * z)),
                              (float)(s * (y * z + w * x))),
                         vec3((float)(s * (x * z + w * y)), (float)(s * (y * z - w * x)),
                              (float)(1 - s * (x * x + y * y)))};
    return basis;
}

static inline motes_vec3 basis_apply(const motes_basis *basis, motes_vec3 a) {
    return vec3_along(vec3_along(vec3_scale(basis->x, a.x), basis->y, a.y), basis->z, a.z);
}

static inline motes_vec3 basis_undo(const motes_basis *basis, motes_vec3 a) {
    return vec3(vec3_dot(basis->x, a), vec3_dot(basis->y, a), vec3_dot(basis->z, a));
}

/* The shortest rotation from +y to the unit vector `up`. */
static inline motes_quat quat_from_up(motes_vec3 up) {
    return up.y > -0.999999f ? quat_unit(quat(up.z, 0, -up.x, 1 + up.y)) : quat(1, 0, 0, 0);
}

#endif
