/* The columns through which a host reads and writes attributes. */
#ifndef MOTES_WORLD_PARTICLES_COLUMNS_H
#define MOTES_WORLD_PARTICLES_COLUMNS_H

#include "particles/attributes.h"

enum {
    MOTES_MAX_COLUMNS = 32
};

/* Checks the caller's columns, and copies them with their strides filled in. */
motes_status motes_check_columns(const motes_column *given, size_t count, uint64_t rows,
                                 motes_access access, motes_column checked[MOTES_MAX_COLUMNS]);

static inline char *motes_column_row(const motes_column *column, uint64_t row) {
    return (char *)column->data + row * column->stride;
}

#endif
