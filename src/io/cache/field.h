/* How a file stores each attribute of a particle. */
#ifndef MOTES_IO_CACHE_FIELD_H
#define MOTES_IO_CACHE_FIELD_H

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
    uint32_t attribute;
    const motes_attribute_description *about;
    motes_encoding encoding;
    const char *name;
} motes_field;

typedef struct motes_fields {
    motes_field at[MOTES_FILE_SLOTS];
    size_t count;
} motes_fields;

/* The shot's fields, position first. They are floats, but for ids, and for the positions of a world
 * that has an origin, which floats could not hold. */
motes_fields motes_fields_of(const motes_shot *shot, const motes_format *format);

size_t motes_field_size(const motes_field *field);

#endif
