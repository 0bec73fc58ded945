/* Turning the caller's rows into columns, and checking them. */
#include "kernels/kernels.h"
#include "kernels/vector.h"

VECTOR void deinterleave_as(const char *rows, size_t stride, uint32_t width, uint32_t count,
                            float *const *given) {
    float *columns[4] = {given[0], given[0], given[0], given[0]};
    memcpy(columns, given, width * sizeof *given);
    uint32_t i = 0;
    /* A load may run on into the next row, so there has to be one. */
    for (; width > 1 && i + 4 < count; i += 4) {
        load_four_rows(rows + i * stride, stride, width, i, columns);
    }
    for (; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            memcpy(columns[c] + i, rows + i * stride + c * 4, 4);
        }
    }
}

static void kernel_deinterleave(const char *rows, size_t stride, uint32_t width, uint32_t count,
                                float *const *columns) {
    if (width == 1 && stride == 4) {
        memcpy(columns[0], rows, count * stride);
    } else if (width == 1) {
        deinterleave_as(rows, stride, 1, count, columns);
    } else if (width == 3) {
        deinterleave_as(rows, stride, 3, count, columns);
    } else {
        deinterleave_as(rows, stride, width, count, columns);
    }
}

static bool kernel_all_within(const char *floats, size_t count, float min, float max) {
    vf inside = v_mask(ALL_LANES), low = v_set(min), high = v_set(max);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vf value = v_of(vi_load(floats + i * sizeof(float)));
        inside = v_and(inside, v_and(v_at_most(low, value), v_at_most(value, high)));
    }
    for (; i < count; i++) {
        float last;
        memcpy(&last, floats + i * sizeof last, sizeof last);
        inside = v_and(inside, v_and(v_at_most(low, v_set(last)), v_at_most(v_set(last), high)));
    }
    return v_bits(inside) == ALL_LANES;
}
