/* Works out what a scanner's unnamed columns hold, from the values in all of its rows. */
#ifndef MOTES_IO_IMPORT_FORMATS_XYZ_COLUMNS_H
#define MOTES_IO_IMPORT_FORMATS_XYZ_COLUMNS_H

#include "io/util/node.h"

enum {
    MOTES_XYZ_MAX_NUMBERS = 16
};

/* Set `numbers`, and zero the rest, to begin. */
typedef struct motes_xyz_columns {
    size_t numbers; /* in a row */
    size_t rows;
    double last_x;
    bool x_jumps;   /* the first column does not just count the rows */
    bool x_is_real; /* it is no type or point number: it has a label before it, a sign or a fraction
                     */
    bool y_has_fraction;
    bool is_counted; /* the file is laid out as in chemistry, where a type comes first */
    /* What has been seen in the three columns that start at each place. */
    struct motes_xyz_triple {
        bool negative, not_unit, not_bytes, passes_one;
    } triples[MOTES_XYZ_MAX_NUMBERS];
} motes_xyz_columns;

void motes_xyz_columns_add(motes_xyz_columns *columns, const double *row);

/* Gives the place of red among the numbers, or 0. Errors: FORMAT if the columns are unclear. */
motes_status motes_xyz_find_color(const motes_xyz_columns *columns, motes_location place,
                                  size_t *red);

#endif
