/* Tables of a struct's fields: the range that each may take, and its number in stored files. */
#ifndef MOTES_BASE_PROPERTIES_H
#define MOTES_BASE_PROPERTIES_H

#include "base/error.h"

#include <stdbool.h>

typedef enum motes_property_type {
    MOTES_P_CHOICE, /* uint32_t */
    MOTES_P_COUNT,  /* uint64_t */
    MOTES_P_DOUBLE,
    MOTES_P_FLOATS,   /* any struct of floats */
    MOTES_P_RANGE,    /* floats: the minima, then the maxima */
    MOTES_P_UNCHECKED /* any value will do, or the struct's own code checks it */
} motes_property_type;

typedef struct motes_property {
    const char *name; /* null ends a table */
    uint32_t offset, size;
    motes_property_type type;
    /* Names the field in snapshots and logs, so it never changes and is never given to another. 0
     * if the field is not stored. */
    uint32_t number;
    double min, max;
    bool fixed; /* takes no keys, although its type could */
    /* The value that a file without the field means; null for zeros. Give a new field the value
     * that keeps old files as they were. Unlike a default, it must never change. */
    const void *absent;
} motes_property;

/* The start of a row. Designated initialisers may follow it. */
#define MOTES_ROW(tag, def, field, kind, least, most)                                              \
    .name = #field, .offset = offsetof(def, field), .size = sizeof(((def *)0)->field),             \
    .type = (kind), .number = (tag), .min = (least), .max = (most)

#define MOTES_PROPERTY(def, field, type, min, max)                                                 \
    { MOTES_ROW(0, def, field, type, min, max) }
#define MOTES_STORED(number, def, field, type, min, max)                                           \
    { MOTES_ROW(number, def, field, MOTES_P_##type, min, max) }
#define MOTES_STORED_FIXED(number, def, field, type, min, max)                                     \
    { MOTES_ROW(number, def, field, MOTES_P_##type, min, max), .fixed = true }
#define MOTES_UNCHECKED(number, def, field) MOTES_STORED(number, def, field, UNCHECKED, 0, 0)

static inline bool motes_property_takes_keys(const motes_property *property) {
    return !property->fixed &&
           (property->type == MOTES_P_DOUBLE || property->type == MOTES_P_FLOATS ||
            property->type == MOTES_P_RANGE);
}

motes_status motes_check_properties(const char *owner, const motes_property *table,
                                    const void *def);

#endif
