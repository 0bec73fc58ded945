/* What a reader of meshes or points fills. A new one needs a function and a row in mesh_file.c. */
#ifndef MOTES_IO_MESH_READER_H
#define MOTES_IO_MESH_READER_H

#include "io/array.h"
#include "io/input.h"

#include <motes/io/mesh.h>

/* The largest file of geometry, in MiB. */
#define MOTES_MAX_GEOMETRY_MIB (sizeof(size_t) > 4 ? 8192U : 1024U)

/* Readers need not check counts, indices or finiteness: mesh_file.c does. */
typedef struct motes_mesh_draft {
    motes_array points; /* double[3] */
    /* Each is dropped unless it has an item for every point. */
    motes_array velocities, colors; /* motes_vec3 */
    motes_array radii;              /* float */
    motes_array faces; /* uint32_t: a number of corners, that many indices, and so on */
} motes_mesh_draft;

/* `path` is for messages. */
typedef motes_status motes_mesh_reader(const char *path, const motes_bytes *bytes,
                                       motes_mesh_draft *draft);

motes_mesh_reader motes_read_obj, motes_read_ply, motes_read_npy, motes_read_bgeo;

/* Errors: FORMAT for more of `what` than one geometry may have. */
motes_status motes_check_mesh_count(const char *path, const char *what, uint64_t count);

/* Refuses a file whose header is over a limit, without reading the rest. Any other fault is left
 * for the reader. */
motes_status motes_screen_ply(const char *path);

/* Reads a number that ends at white space or with the text. As nothing else there can hold a comma,
 * it may be the decimal mark. Returns the place after it, or null. */
const char *motes_scan_field(const char *text, double *value);

double motes_face_area(const double *points, const uint32_t *corners, uint32_t count);

/* Writes the count - 2 triangles of a face, which may be concave. Errors: MEMORY. */
motes_status motes_triangulate(const double *points, const uint32_t *corners, uint32_t count,
                               uint32_t *triangles);

#endif
