/* A table of a def's fields, with the range that each may take. */
#ifndef MOTES_BASE_PROPERTIES_H
#define MOTES_BASE_PROPERTIES_H

#include "base/error.h"

#include <stdbool.h>

typedef enum motes_property_type {
    MOTES_P_CHOICE, /* uint32_t */
    MOTES_P_COUNT,  /* uint64_t */
    MOTES_P_DOUBLE,
    MOTES_P_FLOATS, /* any struct of floats */
    MOTES_P_RANGE   /* floats: the minima, then the maxima */
} motes_property_type;

typedef struct motes_property {
    const char *name; /* null ends a table */
    uint32_t offset, size;
    motes_property_type type;
    double min, max;
    bool fixed; /* takes no keys, although its type could */
} motes_property;

#define MOTES_PROPERTY(def, field, type, min, max)                                                 \
    { #field, offsetof(def, field), sizeof(((def *)0)->field), type, min, max, false }
#define MOTES_FIXED_PROPERTY(def, field, type, min, max)                                           \
    { #field, offsetof(def, field), sizeof(((def *)0)->field), type, min, max, true }

static inline bool motes_property_takes_keys(const motes_property *property) {
    return !property->fixed && property->type != MOTES_P_CHOICE && property->type != MOTES_P_COUNT;
}

motes_status motes_check_properties(const char *owner, const motes_property *table,
                                    const void *def);

#endif
