#include "io/point_columns.h"

#include <inttypes.h>

uint64_t motes_load_unsigned(const void *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | ((const unsigned char *)bytes)[big_endian ? i : size - 1 - i];
    }
    return bits;
}

static double load(const char *at, motes_number_type type) {
    const uint64_t bits = motes_load_unsigned(at, type.size, type.big_endian);
    if (type.kind != 'f') {
        const uint64_t sign = type.kind == 'i' ? (uint64_t)1 << ((8 * type.size - 1) & 63) : 0;
        return bits & sign ? -(double)((sign << 1) - bits) : (double)bits;
    }
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.size == sizeof wide ? wide : narrow;
}

motes_status motes_refuse_promise(const char *path, uint64_t count) {
    return MOTES_FAIL(MOTES_ERROR_FORMAT,
                      "%s: the file ends before the %" PRIu64 " points that its header promises",
                      path, count);
}

/* Fills `array` with doubles if `wide`, and else with floats. */
static bool take(const char *data, const motes_point_columns *columns, motes_point_column column,
                 size_t components, bool wide, motes_array *array) {
    const size_t count = (size_t)columns->count;
    if (!column.type.kind || count == 0) {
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
                load(data + column.offset + i * columns->stride + c * column.step, column.type);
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
                               const motes_point_columns *columns, motes_mesh_draft *draft) {
    if (columns->count > MOTES_MAX_ELEMENTS) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is over the limit of %u points", path,
                          MOTES_MAX_ELEMENTS);
    }
    const bool taken = take(data, columns, columns->position, 3, true, &draft->points) &&
                       take(data, columns, columns->velocity, 3, false, &draft->velocities) &&
                       take(data, columns, columns->color, 3, false, &draft->colors) &&
                       take(data, columns, columns->radius, 1, false, &draft->radii);
    return taken ? MOTES_OK : MOTES_FAIL_MEMORY(path);
}
