#include "base/vec3.h"
#include "kernels/kernels.h"

#include <float.h>

static void kernel_widen(motes_reach *reach, const float *const position[3], motes_lanes radius,
                         uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            float at = position[axis][i], r = motes_lane(radius, i);
            reach->min[axis][0] = motes_min(at - r, reach->min[axis][0]);
            reach->max[axis][0] = motes_max(at + r, reach->max[axis][0]);
        }
    }
}

static void kernel_depth_keys(const float *const position[3], motes_vec3 eye, uint32_t count,
                              float *keys) {
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 offset = vec3_sub(VEC3_AT(position, i), eye);
        float square = motes_min(vec3_dot(offset, offset), FLT_MAX);
        motes_set_word(keys, i, ~motes_word_at(&square, 0));
    }
}

static void kernel_pick_rows(const char *rows, size_t stride, const uint64_t *order, uint32_t count,
                             char *picked) {
    for (uint32_t i = 0; i < count; i++, picked += stride) {
        memcpy(picked, rows + (size_t)(order[i] & UINT32_MAX) * stride, stride);
    }
}

static void kernel_stream(char *to, const char *from, size_t lines) {
    memcpy(to, from, lines * MOTES_STREAM_LINE);
}

static void kernel_end_stream(void) {}

static void kernel_translate(float *const position[3], motes_vec3 offset, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        VEC3_PUT(position, i, vec3_add(VEC3_AT(position, i), offset));
    }
}
