/* Finds where the points of a text table start, and what its columns hold. */
#ifndef MOTES_IO_IMPORT_FORMATS_CSV_LAYOUT_H
#define MOTES_IO_IMPORT_FORMATS_CSV_LAYOUT_H

#include "io/import/formats/csv_cells.h"
#include "io/import/point_names.h"
#include "io/util/node.h"

typedef struct motes_csv_layout {
    char separator;
    const char *header;   /* or null */
    const char *rows;     /* what follows the titles and the header */
    motes_location place; /* of `rows` */
    size_t width;         /* in cells */
    /* With no header: the cells up to the end of a row's label, and the numbers after them. */
    size_t labels, numbers;
    bool is_counted;      /* a count and a comment stand above the rows, as in chemistry */
    bool has_hex_colors;  /* the three columns of the colour are one, which holds #rrggbb */
    bool has_srgb_floats; /* the colours are bytes divided by 255 */
    motes_point_column columns[MOTES_POINT_VALUES];
} motes_csv_layout;

/* With no header, a row must have three numbers, or if `is_xyz` begin with them. `row` is scratch.
 * Errors: MEMORY, FORMAT. */
motes_status motes_find_csv_layout(const char *path, const char *text, bool is_xyz, motes_row *row,
                                   motes_csv_layout *layout);

/* The length of the '#' or '//' that makes a line a comment, or 0. */
size_t motes_csv_comment_mark(const char *line);

#endif
