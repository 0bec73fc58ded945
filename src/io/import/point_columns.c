#include "io/import/point_columns.h"

#include <inttypes.h>
#include <math.h>

uint64_t motes_load_unsigned(const void *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | ((const unsigned char *)bytes)[big_endian ? i : size - 1 - i];
    }
    return bits;
}

/* IEEE 754's binary16, which C11 lacks. */
static double from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31  ? (double)(fraction ? NAN : INFINITY)
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

double motes_load_number(const char *at, motes_number_type type) {
    const uint64_t bits = motes_load_unsigned(at, type.size, type.big_endian);
    if (type.kind != 'f') {
        const uint64_t sign = type.kind == 'i' ? (uint64_t)1 << ((8 * type.size - 1) & 63) : 0;
        return bits & sign ? -(double)((sign << 1) - bits) : (double)bits;
    }
    if (type.size == 2) {
        return from_half(bits);
    }
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.size == sizeof wide ? wide : narrow;
}

motes_status motes_fail_truncated(const char *path, uint64_t count) {
    return MOTES_FAIL(MOTES_ERROR_FORMAT,
                      "%s: the file ends before the %" PRIu64 " points that its header promises",
                      path, count);
}

/* Fills `array` with doubles if `wide`, and else with floats. */
static bool take(const char *data, const motes_point_columns *columns, size_t place, bool wide,
                 motes_array *array) {
    const size_t count = (size_t)columns->count, components = place == MOTES_POINT_RADIUS ? 1 : 3;
    const motes_point_column *column = columns->values + place;
    bool has_any = false;
    for (size_t c = 0; c < components; c++) {
        has_any = has_any || column[c].type.kind;
    }
    if (!has_any || count == 0) {
        return true;
    }
    void *items = calloc(count, components * (wide ? sizeof(double) : sizeof(float)));
    if (!items) {
        return false;
    }
    *array = (motes_array){items, count, count};
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < components; c++) {
            const double value =
                column[c].type.kind
                    ? motes_load_number(data + column[c].offset + i * columns->stride,
                                        column[c].type)
                    : 0;
            if (wide) {
                ((double *)items)[i * components + c] = value;
            } else {
                ((float *)items)[i * components + c] = (float)value;
            }
        }
    }
    return true;
}

motes_status motes_take_points(const char *path, const char *data,
                               const motes_point_columns *columns, motes_mesh_builder *mesh) {
    const bool has_whole_colors = columns->values[MOTES_POINT_COLOR].type.kind != 'f';
    const bool taken = take(data, columns, MOTES_POINT_POSITION, true, &mesh->points) &&
                       take(data, columns, MOTES_POINT_VELOCITY, false, &mesh->velocities) &&
                       take(data, columns, MOTES_POINT_COLOR, has_whole_colors,
                            has_whole_colors ? &mesh->raw_colors : &mesh->colors) &&
                       take(data, columns, MOTES_POINT_RADIUS, false, &mesh->radii);
    return taken ? motes_linearize_colors(path, MOTES_COLORS_WHOLE, mesh) : MOTES_FAIL_MEMORY(path);
}
