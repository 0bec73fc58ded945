#include "io/mesh_reader.h"
#include "io/names.h"
#include "io/number.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *extension;
    motes_mesh_reader *read;
} readers[] = {
    {".obj", motes_read_obj},
    {".ply", motes_read_ply},
    {".npy", motes_read_npy},
    {".bgeo", motes_read_bgeo},
    {".bgeo.gz", motes_read_bgeo},
    {".bhclassic", motes_read_bgeo},
    {".bhclassic.gz", motes_read_bgeo},
    {".bgeo.sc", motes_read_bgeo}, /* only to say how else to save it */
};

typedef struct loaded_file {
    motes_mesh_file file;
    motes_mesh_draft draft; /* owns the arrays */
    uint32_t *triangles;
} loaded_file;

const char *motes_scan_field(const char *text, double *value) {
    const char *end = motes_scan_real(text, '.', value);
    if (end ? *end == ',' : *text != '\0') {
        end = motes_scan_real(text, ',', value);
    }
    return end && (unsigned char)*end <= ' ' ? end : NULL;
}

static motes_status pick_reader(const char *path, motes_mesh_reader **read) {
    const size_t length = strlen(path);
    motes_names names = {.typed = ""};
    for (size_t i = 0; i < MOTES_COUNT_OF(readers); i++) {
        const size_t tail = strlen(readers[i].extension);
        if (length >= tail && motes_same_word(path + length - tail, readers[i].extension)) {
            *read = readers[i].read;
            return MOTES_OK;
        }
        motes_names_add(&names, readers[i].extension);
    }
    return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: a mesh or point file must be one of %s", path,
                      names.list);
}

motes_status motes_check_mesh_count(const char *path, const char *what, uint64_t count) {
    if (count > MOTES_MAX_ELEMENTS) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is over the limit of %u %s", path,
                          MOTES_MAX_ELEMENTS, what);
    }
    return MOTES_OK;
}

static bool is_finite_at(const float *values, size_t index, size_t width) {
    bool finite = true;
    for (size_t i = 0; values && i < width; i++) {
        finite = finite && isfinite(values[index * width + i]);
    }
    return finite;
}

static motes_status check_points(const char *path, const motes_mesh_file *file) {
    for (size_t i = 0; i < file->point_count; i++) {
        const double *point = file->points + 3 * i;
        if (!isfinite(point[0]) || !isfinite(point[1]) || !isfinite(point[2]) ||
            !is_finite_at((const float *)file->velocities, i, 3) ||
            !is_finite_at((const float *)file->colors, i, 3) || !is_finite_at(file->radii, i, 1)) {
            return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: point %zu has a value that is not finite",
                              path, i + 1);
        }
    }
    return motes_check_mesh_count(path, "points", file->point_count);
}

static motes_status count_triangles(const char *path, const motes_array *faces,
                                    motes_mesh_file *file) {
    const uint32_t *words = faces->items;
    for (size_t at = 0, face = 1; at < faces->count; at += 1 + (size_t)words[at], face++) {
        for (size_t corner = 1; corner <= words[at]; corner++) {
            if (words[at + corner] >= file->point_count) {
                return MOTES_FAIL(MOTES_ERROR_FORMAT,
                                  "%s: face %zu uses a point beyond the %zu that the file has",
                                  path, face, (size_t)file->point_count);
            }
        }
        file->triangle_count += words[at] > 2 ? words[at] - 2 : 0;
    }
    return motes_check_mesh_count(path, "triangles", file->triangle_count);
}

static const void *if_complete(const motes_array *values, const motes_array *points) {
    return values->count == points->count ? values->items : NULL;
}

static motes_status finish(const char *path, loaded_file *loaded) {
    motes_mesh_draft *draft = &loaded->draft;
    motes_mesh_file *file = &loaded->file;
    *file = (motes_mesh_file){.point_count = draft->points.count,
                              .points = draft->points.items,
                              .velocities = if_complete(&draft->velocities, &draft->points),
                              .colors = if_complete(&draft->colors, &draft->points),
                              .radii = if_complete(&draft->radii, &draft->points)};
    MOTES_TRY(check_points(path, file));
    MOTES_TRY(count_triangles(path, &draft->faces, file));
    uint32_t *next = calloc((size_t)file->triangle_count + 1, 3 * sizeof *next);
    if (!next) {
        return MOTES_FAIL_MEMORY(path);
    }
    file->triangles = loaded->triangles = next;
    const uint32_t *words = draft->faces.items;
    for (size_t at = 0; at < draft->faces.count; at += 1 + (size_t)words[at]) {
        if (words[at] > 2) {
            file->area += motes_face_area(file->points, words + at + 1, words[at]);
            if (!isfinite(file->area)) {
                return MOTES_FAIL(MOTES_ERROR_FORMAT,
                                  "%s: a face is so large that its area is not finite", path);
            }
            MOTES_TRY(motes_triangulate(file->points, words + at + 1, words[at], next));
            next += 3 * (size_t)(words[at] - 2);
        }
    }
    return MOTES_OK;
}

static motes_status load(const char *path, loaded_file *loaded) {
    motes_mesh_reader *read;
    MOTES_TRY(pick_reader(path, &read));
    MOTES_TRY(read == motes_read_ply ? motes_screen_ply(path) : MOTES_OK);
    motes_bytes bytes;
    MOTES_TRY(motes_read_file(path, MOTES_MAX_GEOMETRY_MIB, &bytes));
    motes_status status = bytes.size > 0
                              ? read(path, &bytes, &loaded->draft)
                              : MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is empty", path);
    free(bytes.data);
    status = status == MOTES_OK ? finish(path, loaded) : status;
    free(loaded->draft.faces.items);
    return status;
}

motes_status motes_mesh_file_load(const char *path, motes_mesh_file **file) {
    MOTES_REQUIRE(path);
    MOTES_REQUIRE(file);
    loaded_file *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        return MOTES_FAIL_MEMORY(path);
    }
    motes_status status = load(path, loaded);
    if (status != MOTES_OK) {
        motes_mesh_file_destroy(&loaded->file);
        return status;
    }
    *file = &loaded->file;
    return MOTES_OK;
}

void motes_mesh_file_destroy(motes_mesh_file *file) {
    loaded_file *loaded = (loaded_file *)file;
    if (loaded) {
        free(loaded->draft.points.items);
        free(loaded->draft.velocities.items);
        free(loaded->draft.colors.items);
        free(loaded->draft.radii.items);
        free(loaded->triangles);
        free(loaded);
    }
}
