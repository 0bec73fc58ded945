/* How the public attributes map to a pool's components. */
#ifndef MOTES_WORLD_ATTRIBUTES_H
#define MOTES_WORLD_ATTRIBUTES_H

#include "world/pool.h"

#include <motes/particles.h>

enum {
    MOTES_MAX_COLUMNS = 32,
    MOTES_CHANNEL_NAME_SIZE = 32
};

typedef enum motes_access {
    MOTES_READABLE = 1,
    MOTES_WRITABLE = 2
} motes_access;

typedef struct motes_attribute_info {
    const char *name;
    uint32_t words;
    uint32_t access;           /* motes_access bits */
    motes_component component; /* the first that it is stored in, or derived from */
    uint64_t needs;            /* the components that must have arrays for it to be written */
    float min, max;
} motes_attribute_info;

/* Null if there is no such attribute. */
const motes_attribute_info *motes_attribute_info_of(uint32_t attribute);

/* Checks the caller's columns, and copies them with their strides filled in. */
motes_status motes_check_columns(const motes_column *given, size_t count, uint64_t rows,
                                 motes_access access, motes_column checked[MOTES_MAX_COLUMNS]);

/* Reads at most MOTES_CHANNEL_NAME_SIZE bytes. */
bool motes_is_channel_name(const char *name);

static inline char *motes_column_row(const motes_column *column, uint64_t row) {
    return (char *)column->data + row * column->stride;
}

#endif
