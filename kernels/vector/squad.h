/* What the avoidance and flocking kernels share. */
#ifndef MOTES_KERNELS_VECTOR_SQUAD_H
#define MOTES_KERNELS_VECTOR_SQUAD_H

#include "kernels/steering.h"
#include "kernels/vector.h"

VECTOR vf row_word(const motes_squad *squad, vi row, int word) {
    return v_gather(squad->rows + word, vi_left(row, MOTES_ROW_SHIFT));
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
