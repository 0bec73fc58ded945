#ifndef MOTES_KERNELS_VECTOR_FORCES_FALLOFF_H
#define MOTES_KERNELS_VECTOR_FORCES_FALLOFF_H

#include "kernels/field.h"
#include "kernels/vector/vec3.h"

/* From 0 at the outer radius to 1 at the inner. */
VECTOR vf falloff_depth(const motes_falloff *falloff, vf distance) {
    vf depth = v_mul(v_sub(v_set(falloff->radius), distance), v_set(falloff->steepness));
    return v_min(v_max(depth, v_zero()), v_set(1));
}

VECTOR vf v_smoothstep(vf t) {
    return v_mul(v_mul(t, t), v_sub(v_set(3), v_add(t, t)));
}

VECTOR vf falloff_weight(const motes_falloff *falloff, v3 x) {
    if (falloff->radius == 0) {
        return v_set(1);
    }
    return v_smoothstep(falloff_depth(falloff, v3_length(v3_sub(x, v3_set(falloff->center)))));
}

#endif
