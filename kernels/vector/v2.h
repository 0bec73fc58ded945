/* A motes_xz in each lane, in the same order of operations as base/xz.h. */
#ifndef MOTES_KERNELS_VECTOR_V2_H
#define MOTES_KERNELS_VECTOR_V2_H

#include "base/xz.h"
#include "kernels/vector.h"

typedef struct v2 {
    vf x, z;
} v2;

VECTOR vf v2_dot(v2 a, v2 b) {
    return v_add(v_mul(a.x, b.x), v_mul(a.z, b.z));
}

VECTOR vf v2_cross(v2 a, v2 b) {
    return v_sub(v_mul(a.x, b.z), v_mul(a.z, b.x));
}

VECTOR v2 v2_set(motes_xz a) {
    return (v2){v_set(a.x), v_set(a.z)};
}

VECTOR v2 v2_sub(v2 a, v2 b) {
    return (v2){v_sub(a.x, b.x), v_sub(a.z, b.z)};
}

VECTOR v2 v2_scale(v2 a, vf factor) {
    return (v2){v_mul(a.x, factor), v_mul(a.z, factor)};
}

VECTOR v2 v2_along(v2 a, v2 b, vf factor) {
    return (v2){v_add(a.x, v_mul(b.x, factor)), v_add(a.z, v_mul(b.z, factor))};
}

VECTOR v2 v2_right(v2 a) {
    return (v2){v_neg(a.z), a.x};
}

#endif
