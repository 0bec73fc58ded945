/* The names that programs give to a point's position, velocity, colour and radius. */
#ifndef MOTES_IO_IMPORT_POINT_NAMES_H
#define MOTES_IO_IMPORT_POINT_NAMES_H

#include "io/util/common.h"

/* Places among the values of a point. */
enum {
    MOTES_POINT_POSITION = 0,
    MOTES_POINT_VELOCITY = 3,
    MOTES_POINT_COLOR = 6,
    MOTES_POINT_RADIUS = 9,
    MOTES_POINT_VALUES
};

enum {
    MOTES_POINT_SPELLINGS = 25
};

typedef struct motes_number_type {
    char kind;    /* 'f', 'i' or 'u'; 0 for a value that the file lacks */
    uint8_t size; /* 2, 4 or 8, or for whole numbers also 1 */
    bool big_endian;
} motes_number_type;

typedef struct motes_point_column {
    motes_number_type type;
    size_t offset; /* in its row: bytes, or cells if the row is text */
} motes_point_column;

/* The columns of a file whose names mean something. Zero it to begin. */
typedef struct motes_point_names {
    bool is_houdini;  /* `v`, `Cd` and `pscale` go before their synonyms */
    bool has_any;     /* some name was known */
    bool has_repeats; /* two columns had one name, and the first was kept */
    motes_point_column found[MOTES_POINT_SPELLINGS][3];
} motes_point_names;

/* Notes a column of one number, such as `vx`, `Velocity:0`, `P[x]` or `X (m)`, or one of several
 * side by side, such as `velocity`. Case and punctuation make no difference. */
void motes_point_names_add(motes_point_names *names, const char *name, size_t length,
                           uint64_t components, motes_point_column column);

/* Gives each value's column. Returns whether x, y and z all have one. */
bool motes_point_names_choose(const motes_point_names *names,
                              motes_point_column columns[MOTES_POINT_VALUES]);

#endif
