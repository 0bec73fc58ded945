/* A table is a run of packed rows, one a particle. A file has one, or one for each attribute. */
#ifndef MOTES_IO_CACHE_TABLE_H
#define MOTES_IO_CACHE_TABLE_H

#include "io/cache/format.h"

typedef enum motes_encoding {
    MOTES_AS_FLOAT, /* a position is then relative to the world's origin */
    MOTES_AS_INT32,
    MOTES_AS_INT64,
    MOTES_AS_DIAMETER,
    MOTES_AS_BYTE,            /* 0 to 255; a colour is sRGB */
    MOTES_AS_ABSOLUTE_DOUBLE, /* a position with the origin added */
    MOTES_AS_ABSOLUTE_XYZ1    /* the same in floats, and then a 1 */
} motes_encoding;

typedef struct motes_field {
    motes_role role;
    motes_encoding encoding;
    const char *name;
} motes_field;

typedef struct motes_fields {
    motes_field at[MOTES_ROLES];
    size_t count;
} motes_fields;

/* The shot's fields, position first. They are floats, but for ids, and for the positions of a world
 * that has an origin, which floats could not hold. */
motes_fields motes_fields_of(const motes_shot *shot, const motes_format *format);

size_t motes_field_size(const motes_field *field);

motes_status motes_table_write(motes_frame_job *job, const motes_field *fields, size_t count);

#endif
