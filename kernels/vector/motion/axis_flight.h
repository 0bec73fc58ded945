/* Several kick-then-drift steps, an axis at a time. The axes do not depend on each other, so a
 * block of vectors fits in the registers at once, which hides the latency of multiply-then-add. */
#ifndef MOTES_KERNELS_VECTOR_MOTION_AXIS_FLIGHT_H
#define MOTES_KERNELS_VECTOR_MOTION_AXIS_FLIGHT_H

#include "kernels/vector/motion/fused.h"

#include <math.h>

enum {
    BLOCK_VECTORS = LANES == 8 ? 6 : 4, /* whole groups, and at most a mask word */
    BLOCK_LANES = BLOCK_VECTORS * LANES
};

typedef struct axis_block {
    vf x[BLOCK_VECTORS], v[BLOCK_VECTORS], lowest[BLOCK_VECTORS];
} axis_block;

VECTOR void step_axis(axis_block *b, const motes_flight *flight, float push, bool pushes) {
    for (size_t k = 0; k < BLOCK_VECTORS; k++) {
        b->v[k] = v_mul(b->v[k], v_set(flight->before.decay));
        b->v[k] = pushes ? v_add(b->v[k], v_set(push)) : b->v[k];
        b->x[k] = v_add(b->x[k], v_mul(b->v[k], v_set(flight->dt)));
        b->lowest[k] = v_min(b->lowest[k], b->x[k]);
    }
}

/* Copies the positions and then the velocities into `old`. */
VECTOR void fly_axis(axis_block *b, const motes_flight *flight, const float *x, const float *v,
                     float push, uintptr_t ahead, float old[2][BLOCK_LANES]) {
    for (size_t line = 0; line < BLOCK_LANES; line += MOTES_GROUP) {
        v_prefetch((uintptr_t)(x + line) + ahead);
        v_prefetch((uintptr_t)(v + line) + ahead);
    }
    for (size_t k = 0; k < BLOCK_VECTORS; k++) {
        b->x[k] = v_load(x + k * LANES);
        b->v[k] = v_load(v + k * LANES);
        v_store(old[0] + k * LANES, b->x[k]);
        v_store(old[1] + k * LANES, b->v[k]);
        b->lowest[k] = v_set(INFINITY);
    }
    /* Adding 0 only makes -0 into 0, and the last step does that as well as all of them. */
    if (push == 0) {
        for (uint32_t step = 1; step < flight->steps; step++) {
            step_axis(b, flight, push, false);
        }
    } else {
        for (uint32_t step = 1; step < flight->steps; step++) {
            step_axis(b, flight, push, true);
        }
    }
    step_axis(b, flight, push, true);
}

/* Stores the lanes that stay `inside`, which is null for all. */
VECTOR void store_axis(const axis_block *b, float *x, float *v, const vf *inside) {
    for (size_t k = 0; k < BLOCK_VECTORS; k++) {
        if (inside) {
            v_store_where(inside[k], x + k * LANES, b->x[k]);
            v_store_where(inside[k], v + k * LANES, b->v[k]);
        } else {
            v_store(x + k * LANES, b->x[k]);
            v_store(v + k * LANES, b->v[k]);
        }
    }
}

/* Sets `below` to the lanes that went under the `floor`, if there is one, and leaves those as they
 * were. If any lane may have overflowed, it leaves all as they were and returns false. */
VECTOR bool fly_block(const motes_flight *flight, const motes_state *state, size_t i,
                      const float *floor, uintptr_t ahead, float old[3][2][BLOCK_LANES],
                      uint64_t *below) {
    axis_block b;
    vf above[BLOCK_VECTORS];
    const motes_vec3 push = flight->before.push;
    fly_axis(&b, flight, state->x[1] + i, state->v[1] + i, push.y, ahead, old[1]);
    *below = 0;
    for (size_t k = 0; floor && k < BLOCK_VECTORS; k++) {
        above[k] = v_at_most(v_set(*floor), b.lowest[k]);
        *below |= (uint64_t)(v_bits(above[k]) ^ ALL_LANES) << k * LANES;
    }
    const vf *inside = floor ? above : NULL;
    store_axis(&b, state->x[1] + i, state->v[1] + i, inside);
    fly_axis(&b, flight, state->x[0] + i, state->v[0] + i, push.x, ahead, old[0]);
    store_axis(&b, state->x[0] + i, state->v[0] + i, inside);
    fly_axis(&b, flight, state->x[2] + i, state->v[2] + i, push.z, ahead, old[2]);
    store_axis(&b, state->x[2] + i, state->v[2] + i, inside);

    /* Only additions, since the multipliers set the pace. */
    vf totals[2];
    for (size_t k = 0; k < BLOCK_VECTORS; k++) {
        const size_t at = i + k * LANES;
        const vf sum = v_add(v_add(v_load(state->x[0] + at), v_load(state->x[1] + at)), b.x[k]);
        totals[k % 2] = k < 2 ? sum : v_add(totals[k % 2], sum);
    }
    if (v_bits(is_finite(v_add(totals[0], totals[1]))) == ALL_LANES) {
        return true;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(state->x[axis] + i, old[axis][0], sizeof old[axis][0]);
        memcpy(state->v[axis] + i, old[axis][1], sizeof old[axis][1]);
    }
    return false;
}

#endif
