#include "kernels/kernels.h"

static void kernel_deinterleave(const char *rows, size_t stride, uint32_t width, uint32_t count,
                                float *const *columns) {
    for (size_t c = 0; c < width; c++) {
        for (size_t i = 0; i < count; i++) {
            memcpy(&columns[c][i], rows + i * stride + c * sizeof(float), sizeof(float));
        }
    }
}

static bool kernel_all_within(const char *floats, size_t count, float min, float max) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, floats + i * sizeof value, sizeof value);
        if (!(value >= min && value <= max)) {
            return false;
        }
    }
    return true;
}
