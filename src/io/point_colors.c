/* Few formats say what number is full brightness, so it is decided once, from all of a file. */
#include "io/mesh_reader.h"
#include "io/srgb.h"

#include <float.h>

enum {
    /* Fractions overshoot 1, by rounding or because they glow, but not as far as this. */
    BRIGHTEST_FRACTION = 16,
    /* Nor does a stray 256 make a file one of 16 bits. */
    BRIGHTEST_BYTE = 511
};

static double full_brightness(const double *values, size_t count, motes_color_kind kind) {
    double peak = 0;
    bool all_whole = true;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            peak = values[i] > peak ? values[i] : peak;
            all_whole = all_whole && values[i] == floor(values[i]);
        }
    }
    if (kind == MOTES_COLORS_WHOLE) {
        return peak > 255 ? 65535 : 255;
    }
    if (peak > BRIGHTEST_BYTE) {
        return all_whole ? 65535 : 1;
    }
    return peak > (all_whole ? 1 : BRIGHTEST_FRACTION) ? 255 : 1;
}

motes_status motes_settle_colors(const char *path, motes_color_kind kind, motes_mesh_draft *draft) {
    const size_t points = draft->stated_colors.count;
    if (points == 0) {
        return MOTES_OK;
    }
    float *colors = calloc(points, 3 * sizeof *colors);
    if (!colors) {
        return MOTES_FAIL_MEMORY(path);
    }
    draft->colors = (motes_array){colors, points, points};
    const double *values = draft->stated_colors.items;
    const double full = full_brightness(values, 3 * points, kind);
    float linear_of_byte[256];
    for (int i = 0; i < 256; i++) {
        linear_of_byte[i] = motes_srgb_to_linear(i / 255.0);
    }
    for (size_t i = 0; i < 3 * points; i++) {
        if (!(fabs(values[i]) <= FLT_MAX)) {
            colors[i] = INFINITY; /* for mesh_file.c to refuse */
        } else if (full == 1 && kind == MOTES_COLORS_LINEAR) {
            colors[i] = (float)values[i];
        } else {
            const double value = fmin(fmax(values[i], 0), full);
            colors[i] = full == 255 && value == floor(value) ? linear_of_byte[(int)value]
                                                             : motes_srgb_to_linear(value / full);
        }
    }
    free(draft->stated_colors.items);
    draft->stated_colors = (motes_array){0};
    return MOTES_OK;
}
