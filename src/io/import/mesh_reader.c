#include "io/import/mesh_reader.h"
#include "io/util/number.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *extension, *advice;
} foreign_formats[] = {
    {".bgeo.sc", "Houdini's modern format; in Houdini, save it with the extension .bhclassic"},
    {".vdb", "OpenVDB; export a vector field as .fga, a surface as .obj, or points as .ply"},
    {".xlsx", "workbooks; save the sheet as .csv"},
    {".ods", "workbooks; save the sheet as .csv"},
};

const char *motes_scan_field(const char *text, double *value) {
    const char *end = motes_scan_real(text, '.', value);
    if (end ? *end == ',' : *text != '\0') {
        end = motes_scan_real(text, ',', value);
    }
    return end && (unsigned char)*end <= ' ' ? end : NULL;
}

motes_status motes_check_not_foreign(const char *path) {
    for (size_t i = 0; i < MOTES_COUNT_OF(foreign_formats); i++) {
        if (motes_has_extension(path, foreign_formats[i].extension)) {
            return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: motes does not read %s", path,
                              foreign_formats[i].advice);
        }
    }
    return MOTES_OK;
}

static bool has_any(const motes_point_column *columns) {
    return columns[0].type.kind || columns[1].type.kind || columns[2].type.kind;
}

static motes_status add_floats(motes_array *array, const double *values, size_t count) {
    float narrow[3];
    for (size_t i = 0; i < count; i++) {
        narrow[i] = fabs(values[i]) <= FLT_MAX ? (float)values[i] : INFINITY;
    }
    return motes_array_append(array, narrow, count * sizeof *narrow);
}

motes_status motes_add_point(motes_mesh_builder *mesh, const double values[MOTES_POINT_VALUES],
                             const motes_point_column columns[MOTES_POINT_VALUES]) {
    if (has_any(columns + MOTES_POINT_VELOCITY)) {
        MOTES_TRY(add_floats(&mesh->velocities, values + MOTES_POINT_VELOCITY, 3));
    }
    if (has_any(columns + MOTES_POINT_COLOR)) {
        MOTES_TRY(
            motes_array_append(&mesh->raw_colors, values + MOTES_POINT_COLOR, 3 * sizeof *values));
    }
    if (columns[MOTES_POINT_RADIUS].type.kind) {
        MOTES_TRY(add_floats(&mesh->radii, values + MOTES_POINT_RADIUS, 1));
    }
    return motes_array_append(&mesh->points, values, 3 * sizeof *values);
}

motes_status motes_check_mesh_count(const char *path, const char *what, uint64_t count) {
    if (count > MOTES_MAX_ELEMENTS) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is over the limit of %u %s", path,
                          MOTES_MAX_ELEMENTS, what);
    }
    return MOTES_OK;
}
