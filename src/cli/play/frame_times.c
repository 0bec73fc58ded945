#include "cli/play/frame_times.h"
#include "cli/play/time_titles.h"
#include "cli/util/report.h"
#include "io/util/input.h"
#include "io/util/node.h"
#include "io/util/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_MIB = 256,
    MOST_TITLE_ROWS = 32 /* above those of a table */
};

typedef struct reading {
    motes_frame_times *times;
    motes_location place;
    motes_row *row;
    double per_second; /* the unit, or 0 while nothing has given it */
    bool is_wide;      /* its last title has a comma, and so may be that of two columns */
    bool is_table, has_title, has_commas, has_points;
    bool has_semicolons; /* between cells, so a comma can only be a decimal mark */
    const char *process; /* of the first row */
} reading;

/* Drops a comment, and the quotes and empty cells that spreadsheets leave around a column. */
static char *trim(char *line) {
    line += strspn(line, " \t\"';");
    size_t length = strcspn(line, "#");
    if (line[length] == '#' && isalpha((unsigned char)line[length + 1]) && length == 0 &&
        !strchr(line, ' ') && strpbrk(line, "!?/")) {
        return line; /* a spreadsheet's #N/A or #DIV/0! is a lost frame, not a comment */
    }
    while (length > 0 && strchr(" \t\"';,", line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    return line;
}

static bool is_title(const char *text) {
    static const char *const not_numbers[] = {"nan", "inf", "infinity", "na", "null", NULL};
    bool has_minus_sign = strncmp(text, "\xE2\x88\x92", 3) == 0;
    return !strchr("0123456789+-.,#", text[0]) && strcasecmp(text, "n/a") != 0 && !has_minus_sign &&
           !motes_has_word(text, not_numbers) && strcmp(text, "NaN") != 0;
}

static void take_title(reading *r, const char *title) {
    const double named = motes_unit_in_title(title);
    r->per_second = named > 0 ? named : r->per_second;
    r->has_title = true;
    r->is_wide = strchr(title, ',') != NULL;
    /* It could be a damaged first time. */
    if (named == 0 && (r->place.line > 1 || strpbrk(title, ".,0123456789"))) {
        motes_warn("%s:%u: skipped '%.60s' as a title", r->place.source, (unsigned)r->place.line,
                   title);
    }
}

/* Cuts the unit off a time such as "16.7 ms". It must be that of the whole file. */
static motes_status take_unit(reading *r, char *text) {
    char *end = text + strspn(text, "0123456789.,");
    const char *unit = end + strspn(end, " ");
    const bool is_one_word = end > text && !strpbrk(unit, "0123456789 ,;/");
    const double named = is_one_word ? motes_unit_in_title(unit) : 0;
    if (named == 0) {
        return MOTES_OK;
    }
    if (named != r->per_second && (r->per_second > 0 || r->times->count > 0)) {
        return MOTES_FAIL_AT(r->place, "the unit of '%.60s' is not that of the lines above it",
                             text);
    }
    r->per_second = named;
    *end = '\0';
    return MOTES_OK;
}

/* 0,016 and 1,6E-02 can only be numbers, and so can 16,7 under a title that says ms. 1,250 might be
 * two columns or a thousand, unless an earlier line has shown that this file uses decimal commas.
 */
static motes_status take_time(reading *r, char *text) {
    MOTES_TRY(take_unit(r, text));
    double *time = &r->times->seconds[r->times->count++];
    char *comma = strchr(text, ',');
    if (comma) {
        r->has_commas |= strncmp(text, "0,0", 3) == 0 || strpbrk(comma, "eE") ||
                         r->has_semicolons || (strncmp(text, "0,", 2) == 0 && strlen(text) > 4) ||
                         (r->per_second == 1e3 && !r->has_points);
        *comma = '.';
        bool is_number = motes_parse_real(text, time);
        *comma = ',';
        if (!is_number || !r->has_commas || r->is_wide) {
            return MOTES_FAIL_AT(r->place,
                                 "the comma in '%.60s' is unclear: write times with a decimal "
                                 "point, and if there are several columns, title theirs frame_time",
                                 text);
        }
    } else if (!motes_parse_real(text, time)) {
        return MOTES_FAIL_AT(r->place, "%s must be one finite number, not '%.60s'",
                             r->is_table ? "a frame time" : "a line", text);
    }
    r->has_points |= strchr(text, '.') != NULL;
    if (r->has_points && r->has_commas && r->per_second == 1e3) {
        return MOTES_FAIL_AT(
            r->place, "the times have both points and commas; write them all with a decimal point");
    }
    if (*time < 0) {
        return MOTES_FAIL_AT(r->place, "a frame time cannot be negative, as '%.60s' is", text);
    }
    return MOTES_OK;
}

static motes_status take_line(reading *r, char *line) {
    char *text = trim(line);
    if (text[0] != '\0' && r->times->count == 0 && is_title(text)) {
        take_title(r, text);
        return MOTES_OK;
    }
    return text[0] == '\0' ? MOTES_OK : take_time(r, text);
}

/* MangoHud's title gives no unit, and it has used two. Its frame rate tells which. */
static void take_unit_from_fps(reading *r, const char *text) {
    const double time = r->times->seconds[r->times->count - 1];
    double fps;
    if (motes_parse_real(text, &fps) && fps > 0 && time > 0) {
        r->per_second = fps * time < 30 ? 1 : fps * time < 30000 ? 1e3 : 1e6;
    }
}

static char *cell_of(const reading *r, char *line, int column) {
    return line + (motes_row_cell(r->row, (size_t)column).text - line);
}

/* A dash stands for no unit, unless numbers beside it show that it is a lost time. */
static bool is_row_of_units(const motes_row *row, const char *time) {
    bool has_numbers = false;
    for (size_t i = row->first; i < row->end; i++) {
        has_numbers |= isdigit((unsigned char)motes_row_cell(row, i).text[0]) != 0;
    }
    return motes_unit_in_title(time) > 0 || (strcmp(time, "-") == 0 && !has_numbers);
}

static motes_status take_row(reading *r, const motes_time_columns *columns, char *line) {
    if (line[strspn(line, " \t\",;")] == '\0' || (line[0] == '#' && line[1] == ' ')) {
        return MOTES_OK;
    }
    MOTES_TRY(motes_split_line(line, columns->separator, r->row));
    if (motes_cell_is_summary(motes_row_cell(r->row, r->row->first))) {
        return MOTES_OK;
    }
    const int count = (int)r->row->cells.count;
    if (count <= columns->time || count <= columns->process) {
        return MOTES_FAIL_AT(r->place, "this row has only %d cells, and is cut short", count);
    }
    const char *cell = cell_of(r, line, columns->time);
    if (r->times->count == 0 && !strpbrk(cell, "0123456789") && is_row_of_units(r->row, cell)) {
        const double named = motes_unit_in_title(cell);
        r->per_second = named > 0 ? named : r->per_second;
        return MOTES_OK;
    }
    if (columns->process >= 0) {
        const bool is_first = !r->process;
        r->process = is_first ? cell_of(r, line, columns->process) : r->process;
        if (strcmp(r->process, cell_of(r, line, columns->process)) != 0) {
            return MOTES_FAIL_AT(
                r->place,
                "these are the frames of two processes, %.20s and %.20s; keep the rows of one",
                r->process, cell_of(r, line, columns->process));
        }
        if (is_first && strcmp(cell, "NA") == 0) {
            return MOTES_OK; /* no frame came before it */
        }
    }
    MOTES_TRY(take_time(r, cell_of(r, line, columns->time)));
    if (r->per_second == 0 && columns->fps >= 0 && columns->fps < count) {
        take_unit_from_fps(r, cell_of(r, line, columns->fps));
    }
    return MOTES_OK;
}

/* `titles` gets the line of a table's titles, or 0. */
static motes_status find_table(const char *text, motes_row *row, motes_time_columns *columns,
                               uint32_t *titles) {
    *titles = 0;
    const char *end;
    for (uint32_t line = 1; line <= MOST_TITLE_ROWS && (end = strchr(text, '\n'));
         line++, text = end + 1) {
        MOTES_TRY(motes_find_time_columns(text, row, columns));
        /* The row below tells a table from a title with a comma in it. */
        const char *below = end + strspn(end, "\n");
        if (text[0] != '#' && columns->time >= 0 &&
            memchr(below, columns->separator, strcspn(below, "\n"))) {
            *titles = line;
            break;
        }
    }
    return MOTES_OK;
}

/* Bare times are seconds, unless they are so long that they can hardly be. */
static motes_status convert(const reading *r) {
    const motes_frame_times *times = r->times;
    size_t long_ones = 0;
    for (size_t i = 0; i < times->count; i++) {
        long_ones += times->seconds[i] >= (r->has_title ? 2 : 4);
        times->seconds[i] /= r->per_second > 0 ? r->per_second : 1;
    }
    if (r->per_second == 0 && 2 * long_ones > times->count && (r->has_title || long_ones >= 2)) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s: the times are too long for seconds, and nothing gives their unit; "
                          "put 'ms' or 'seconds' in their title",
                          r->place.source);
    }
    return MOTES_OK;
}

static motes_status parse_lines(const char *path, char *rest, motes_row *row,
                                motes_frame_times *times) {
    motes_time_columns columns = {0};
    uint32_t titles;
    MOTES_TRY(find_table(rest, row, &columns, &titles));
    reading r = {.times = times,
                 .place = {path, 1},
                 .row = row,
                 .per_second = titles ? columns.per_second : 0,
                 .is_table = titles > 0,
                 .has_title = titles > 0,
                 .has_semicolons = titles > 0 && columns.separator == ';'};
    for (; rest; r.place.line++) {
        char *line = strsep(&rest, "\n");
        if (r.place.line > titles) {
            MOTES_TRY(titles ? take_row(&r, &columns, line) : take_line(&r, line));
        }
    }
    if (times->count == 0) {
        return MOTES_FAIL(
            MOTES_ERROR_FORMAT,
            "%s: no frame times found; give one a line, or a column titled frame_time", path);
    }
    return convert(&r);
}

motes_status motes_frame_times_read(const char *path, motes_frame_times *times) {
    motes_bytes text;
    MOTES_TRY(motes_read_text(path, MAX_FILE_MIB, &text));
    size_t lines = 1;
    for (size_t i = 0; i < text.size; i++) {
        lines += text.data[i] == '\n';
    }
    *times = (motes_frame_times){malloc(lines * sizeof(double)), 0};
    motes_row row = {0};
    motes_status status =
        times->seconds ? parse_lines(path, text.data, &row, times) : MOTES_FAIL_MEMORY(path);
    free(row.cells.items);
    free(text.data);
    return status;
}
