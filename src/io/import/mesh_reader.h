/* What a reader of meshes or points fills. A new one needs a function and a row in mesh_file.c. */
#ifndef MOTES_IO_IMPORT_MESH_READER_H
#define MOTES_IO_IMPORT_MESH_READER_H

#include "io/import/point_names.h"
#include "io/util/array.h"
#include "io/util/input.h"
#include "io/util/path.h"

#include <motes/io/mesh.h>

/* The largest file of geometry, in MiB. */
#define MOTES_MAX_GEOMETRY_MIB (sizeof(size_t) > 4 ? 8192U : 1024U)

/* Readers need not check counts, indices or finiteness: mesh_file.c does. */
typedef struct motes_mesh_builder {
    motes_array points; /* double[3] */
    /* Each is dropped unless it has an item for every point. */
    motes_array velocities, colors; /* motes_vec3 */
    motes_array raw_colors;         /* double[3], until motes_linearize_colors */
    motes_array radii;              /* float */
    motes_array faces; /* uint32_t: a number of corners, that many indices, and so on */
} motes_mesh_builder;

/* `path` is for messages. A reader may change the bytes. */
typedef motes_status motes_mesh_reader(const char *path, motes_bytes *bytes,
                                       motes_mesh_builder *mesh);

motes_mesh_reader motes_read_obj, motes_read_ply, motes_read_npy, motes_read_csv, motes_read_xyz;

/* It opens the file itself, because zlib must. */
motes_status motes_read_bgeo(const char *path, motes_mesh_builder *mesh);

/* Appends those of the values that have a column. The colour stays raw. Errors: MEMORY. */
motes_status motes_add_point(motes_mesh_builder *mesh, const double values[MOTES_POINT_VALUES],
                             const motes_point_column columns[MOTES_POINT_VALUES]);

/* Colours that run to 255 or 65535 are always sRGB. The kinds differ in those that run to 1. */
typedef enum motes_color_kind {
    MOTES_COLORS_WHOLE,  /* there are none: the file's type is an integer */
    MOTES_COLORS_DIGITS, /* text with no type and no decimals, in which 1 may still be white */
    MOTES_COLORS_LINEAR,
    MOTES_COLORS_SRGB
} motes_color_kind;

/* Turns the raw colours into linear ones. Errors: MEMORY, FORMAT if their scale is unclear. */
motes_status motes_linearize_colors(const char *path, motes_color_kind kind,
                                    motes_mesh_builder *mesh);

/* Errors: FORMAT, with the way out, for the extension of a format that motes is often offered and
 * does not read. */
motes_status motes_check_not_foreign(const char *path);

/* Errors: FORMAT for more of `what` than one geometry may have. */
motes_status motes_check_mesh_count(const char *path, const char *what, uint64_t count);

typedef struct motes_large_file {
    motes_bytes start;
    FILE *rest;
    size_t size; /* of the whole */
} motes_large_file;

/* Refuses counts that are over a limit, or that the file has no room for. Any other fault may be
 * left for the reader. */
typedef motes_status motes_mesh_precheck(const char *path, motes_large_file *large);

motes_mesh_precheck motes_precheck_obj, motes_precheck_ply, motes_precheck_npy,
    motes_precheck_table;

/* Runs `precheck` if the file is large enough to be over a limit. */
motes_status motes_precheck_mesh(const char *path, motes_mesh_precheck *precheck);

/* Reads a number that ends at white space or with the text. As nothing else there can hold a comma,
 * it may be the decimal mark. Returns the place after it, or null. */
const char *motes_scan_field(const char *text, double *value);

double motes_face_area(const double *points, const uint32_t *corners, uint32_t count);

/* Writes the count - 2 triangles of a face, which may be concave. Errors: MEMORY. */
motes_status motes_triangulate(const double *points, const uint32_t *corners, uint32_t count,
                               uint32_t *triangles);

#endif
