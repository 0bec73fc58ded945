/* What the titles of a file of frame times say: which column holds them, and in what unit. */
#ifndef MOTES_CLI_PLAY_TIME_TITLES_H
#define MOTES_CLI_PLAY_TIME_TITLES_H

#include "io/import/formats/csv_cells.h"

/* The places of cells in a row, or -1. */
typedef struct motes_time_columns {
    char separator;
    int time, fps, process;
    double per_second; /* the unit; 0 if the titles do not give it */
} motes_time_columns;

/* As motes_split_row, but ends each cell with a zero, in place. Errors: MEMORY. */
motes_status motes_split_line(char *line, char separator, motes_row *row);

/* `time` is -1 unless the line is the titles of several columns, one of them frame times. `row` is
 * scratch. Errors: MEMORY. */
motes_status motes_find_time_columns(const char *line, motes_row *row, motes_time_columns *columns);

/* How many of the unit that the title names make a second, or 0. */
double motes_unit_in_title(const char *title);

/* Words end where letters do, and before a capital that follows a small letter. Case is ignored. */
bool motes_has_word(const char *text, const char *const *words);

#endif
