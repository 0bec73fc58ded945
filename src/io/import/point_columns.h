/* Points whose values lie at even steps through a block of bytes, as in bgeo and NumPy files. */
#ifndef MOTES_IO_IMPORT_POINT_COLUMNS_H
#define MOTES_IO_IMPORT_POINT_COLUMNS_H

#include "io/import/mesh_reader.h"

/* A value of point i is at its column's offset + i * stride. */
typedef struct motes_point_columns {
    uint64_t count;
    size_t stride;
    motes_point_column values[MOTES_POINT_VALUES];
} motes_point_columns;

uint64_t motes_load_unsigned(const void *bytes, size_t size, bool big_endian);
double motes_load_number(const char *at, motes_number_type type);

/* Fails for a header that promises `count` points and more bytes than there are. */
motes_status motes_fail_truncated(const char *path, uint64_t count);

/* `data` must hold them all, and their count must be within the limit. Errors: MEMORY, FORMAT. */
motes_status motes_take_points(const char *path, const char *data,
                               const motes_point_columns *columns, motes_mesh_builder *mesh);

#endif
