/* Mesh and point files: OBJ and PLY, and the points of classic bgeo, NumPy, CSV and XYZ files.
 * Link motes::io. */
#ifndef MOTES_IO_MESH_H
#define MOTES_IO_MESH_H

#include <motes/geometry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a file holds, in its own coordinates. The library makes it, and may add to its end. */
typedef struct motes_mesh_file {
    uint64_t point_count, triangle_count;
    /* x, y and z of each point. Subtract the world's origin before narrowing them to floats. */
    const double *points;
    const uint32_t *triangles; /* three indices each; a face of k corners gives k - 2 */
    /* One for each point, or null if the file has none. */
    const motes_vec3 *velocities;
    const motes_vec3 *colors; /* linear RGB */
    const float *radii;
    double area; /* of the faces. A warped one counts as if flattened, however it was cut up */
} motes_mesh_file;

/* The extension, in either case, picks the format. Every number in the result is finite.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND for a missing file, IO, FORMAT. */
MOTES_API motes_status motes_mesh_file_load(const char *path, motes_mesh_file **file);
MOTES_API void motes_mesh_file_destroy(motes_mesh_file *file);

#ifdef __cplusplus
}
#endif
#endif
