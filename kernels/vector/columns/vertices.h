/* Bounds, depths and streaming, for export. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

#include <float.h>

static void kernel_widen(motes_reach *reach, const float *const position[3], motes_lanes radius,
                         uint32_t count) {
    const float *x = position[0], *y = position[1], *z = position[2];
    v3 low = V3_AT(reach->min, 0), high = V3_AT(reach->max, 0);
    for (uint32_t i = 0; i < count; i += LANES) {
        v3 at = v3_load(x + i, y + i, z + i);
        vf r = v_lanes(radius, i);
        if (count - i < LANES) {
            r = v_or(r, v_mask(~lanes_below(count, i))); /* NaN, which min and max pass over */
        }
        low = (v3){v_min(v_sub(at.x, r), low.x), v_min(v_sub(at.y, r), low.y),
                   v_min(v_sub(at.z, r), low.z)};
        high = (v3){v_max(v_add(at.x, r), high.x), v_max(v_add(at.y, r), high.y),
                    v_max(v_add(at.z, r), high.z)};
    }
    V3_PUT(reach->min, 0, low);
    V3_PUT(reach->max, 0, high);
}

static void kernel_depth_keys(const float *const position[3], motes_vec3 eye, uint32_t count,
                              float *keys) {
    for (uint32_t i = 0; i < count; i += LANES) {
        v3 offset = v3_sub(V3_AT(position, i), v3_set(eye));
        vf square = v_min(v3_dot(offset, offset), v_set(FLT_MAX));
        vi_store(keys + i, vi_xor(vi_of(square), vi_set(UINT32_MAX)));
    }
}

static void kernel_pick_rows(const char *rows, size_t stride, const uint64_t *order, uint32_t count,
                             char *picked) {
    for (uint32_t i = 0; i < count; i++) {
        const char *row = rows + (uint32_t)order[i] * stride;
        v_prefetch((uintptr_t)row);
        v_prefetch((uintptr_t)row + stride - 1);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(picked + i * stride, rows + (uint32_t)order[i] * stride, stride);
    }
}

static void kernel_stream(char *to, const char *from, size_t lines) {
    for (size_t line = 0; line < lines;
         line++, to += MOTES_STREAM_LINE, from += MOTES_STREAM_LINE) {
        for (size_t at = 0; at < MOTES_STREAM_LINE; at += sizeof(vi)) {
            vi_stream(to + at, vi_load(from + at));
        }
    }
}

static void kernel_end_stream(void) {
    v_end_stream();
}

static void kernel_translate(float *const position[3], motes_vec3 offset, uint32_t count) {
    float *const x[3] = {position[0], position[1], position[2]};
    for (uint32_t i = 0; i < count; i += LANES) {
        V3_PUT(x, i, v3_add(V3_AT(x, i), v3_set(offset)));
    }
}
