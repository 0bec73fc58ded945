/* What the avoidance and flocking kernels share. */
#ifndef MOTES_KERNELS_VECTOR_CROWD_AGENT_BATCH_H
#define MOTES_KERNELS_VECTOR_CROWD_AGENT_BATCH_H

#include "kernels/steering.h"
#include "kernels/vector/vec3.h"

_Static_assert(MOTES_ROW_RADIUS == MOTES_ROW_X + 3, "the radius is read with the position");

/* The position, and the radius after it. */
VECTOR quad row_sphere(const motes_agent_batch *batch, const uint32_t *rows) {
    return load_quad(batch->rows + MOTES_ROW_X, 1u << MOTES_ROW_SHIFT, rows);
}

VECTOR v3 row_velocity(const motes_agent_batch *batch, const uint32_t *rows) {
    return load_quad(batch->rows + MOTES_ROW_V, 1u << MOTES_ROW_SHIFT, rows).part;
}

VECTOR vf scattered_offset(vi self, vi other, int axis) {
    vi factor = vi_set(MOTES_SCATTER(axis));
    vi apart = vi_sub(vi_right(vi_mul(other, factor), 16), vi_right(vi_mul(self, factor), 16));
    return v_mul(v_from_int(apart), v_set(MOTES_SCATTER_UNIT));
}

VECTOR vf safe_length(vf squared) {
    return v_sqrt(v_max(squared, v_set(MOTES_NO_LENGTH)));
}

/* The factor that brings a vector within `most`. */
VECTOR vf share_within(vf squared, vf most) {
    return v_min(v_div(most, safe_length(squared)), v_set(1));
}

#endif
