#ifndef MOTES_KERNELS_REFERENCE_CROWD_AGENT_BATCH_H
#define MOTES_KERNELS_REFERENCE_CROWD_AGENT_BATCH_H

#include "base/vec3.h"
#include "kernels/steering.h"

typedef struct seen_agent {
    motes_vec3 x, v;
    float radius;
} seen_agent;

static seen_agent agent_in_row(const motes_agent_batch *batch, uint32_t row) {
    const float *words = batch->rows + ((size_t)row << MOTES_ROW_SHIFT);
    const float *x = words + MOTES_ROW_X, *v = words + MOTES_ROW_V;
    return (seen_agent){vec3(x[0], x[1], x[2]), vec3(v[0], v[1], v[2]), words[MOTES_ROW_RADIUS]};
}

static motes_vec3 pretended_offset(uint32_t self, uint32_t other) {
    float parts[3];
    for (int axis = 0; axis < 3; axis++) {
        int32_t from = (int32_t)(self * MOTES_SCATTER(axis) >> 16);
        int32_t to = (int32_t)(other * MOTES_SCATTER(axis) >> 16);
        parts[axis] = (float)(to - from) * MOTES_SCATTER_UNIT;
    }
    return vec3(parts[0], parts[1], parts[2]);
}

static float nonzero_root(float squared) {
    return sqrtf(motes_max(squared, MOTES_NO_LENGTH));
}

#endif
