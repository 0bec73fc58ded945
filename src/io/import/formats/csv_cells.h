/* The rows, cells and numbers of a table that was saved as text. */
#ifndef MOTES_IO_IMPORT_FORMATS_CSV_CELLS_H
#define MOTES_IO_IMPORT_FORMATS_CSV_CELLS_H

#include "io/util/array.h"

/* Without its quotes, or the blanks around it. */
typedef struct motes_cell {
    const char *text;
    size_t length;
} motes_cell;

typedef struct motes_row {
    motes_array cells; /* motes_cell. Zero it to begin, and free() its items */
    size_t first, end; /* the first cell that is not empty, and one past the last; or both 0 */
    const char *next;  /* where the next row starts */
    uint32_t lines;    /* that it took: a quoted cell may hold line ends */
} motes_row;

/* A `separator` of ' ' stands for any run of blanks. Errors: MEMORY. */
motes_status motes_split_row(const char *at, char separator, motes_row *row);

/* An empty cell beyond the row's end. */
motes_cell motes_row_cell(const motes_row *row, size_t index);

/* A finite number with the decimal mark '.' or ','. The other mark, a space or an apostrophe may
 * group its thousands, and brackets make it negative. */
bool motes_cell_number(motes_cell cell, char mark, double *value);

/* Whether a number is written as a float. */
bool motes_cell_has_decimals(motes_cell cell);

/* The bytes of #rgb, #rrggbb or #rrggbbaa, without the alpha. */
bool motes_cell_color(motes_cell cell, double rgb[3]);

/* Whether it is one of `words`, a list that ends with null, in any case. */
bool motes_cell_is_among(motes_cell cell, const char *const *words);

/* Whether it labels a row of totals or averages. */
bool motes_cell_is_summary(motes_cell cell);

#endif
