/* Points whose values lie at even steps through a block of bytes, as in bgeo and NumPy files. */
#ifndef MOTES_IO_POINT_COLUMNS_H
#define MOTES_IO_POINT_COLUMNS_H

#include "io/mesh_reader.h"

typedef struct motes_number_type {
    char kind;    /* 'f', 'i' or 'u'; 0 for a value that the file lacks */
    uint8_t size; /* 4 or 8, or for whole numbers also 1 or 2 */
    bool big_endian;
} motes_number_type;

/* Component c of point i is at offset + i * stride + c * step. */
typedef struct motes_point_column {
    motes_number_type type;
    size_t offset, step;
} motes_point_column;

typedef struct motes_point_columns {
    uint64_t count;
    size_t stride;
    motes_point_column position, velocity, color, radius;
} motes_point_columns;

uint64_t motes_load_unsigned(const void *bytes, size_t size, bool big_endian);

/* Fails for a header that promises `count` points and more bytes than there are. */
motes_status motes_refuse_promise(const char *path, uint64_t count);

/* `data` must hold them all. Errors: MEMORY. */
motes_status motes_take_points(const char *path, const char *data,
                               const motes_point_columns *columns, motes_mesh_draft *draft);

#endif
