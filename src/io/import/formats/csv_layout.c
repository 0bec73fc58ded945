#include "io/import/formats/csv_layout.h"

enum {
    MAX_TITLE_LINES = 1000
};

/* Blanks go before the comma, which between them is a decimal mark. */
static const char separators[] = "; ,\t|";
/* Names hold blanks more often than they hold anything else here. */
static const char header_separators[] = "\t;,| ";

static const char advice[] = "put a row of names such as x,y,z above the points";

size_t motes_csv_comment_mark(const char *line) {
    const size_t indent = strspn(line, " \t");
    line += indent;
    if (line[0] == '#') { /* unless it is a spreadsheet's error, such as #N/A or #DIV/0! */
        const size_t word = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
        const bool is_error = strncmp(line, "#N/A", 4) == 0 ||
                              (word > 2 && (line[1 + word] == '!' || line[1 + word] == '?'));
        return is_error ? 0 : indent + 1;
    }
    return line[0] == '/' && line[1] == '/' ? indent + 2 : 0;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

/* Whether the line is just the number of rows that follow it and `gap` more lines. */
static bool counts_rows(const char *line, size_t gap) {
    char *end;
    line += strspn(line, " \t");
    const unsigned long long count = *line >= '1' && *line <= '9' ? strtoull(line, &end, 10) : 0;
    if (count == 0 || end[strspn(end, " \t")] != '\n') {
        return false;
    }
    size_t rows = 0;
    for (size_t i = 0; *(line = next_line(line)); i++) {
        rows += i >= gap && !strchr("\n", line[strspn(line, " \t")]);
    }
    return rows == count;
}

static bool is_number(motes_cell cell) {
    double unused;
    return motes_cell_number(cell, '.', &unused) || motes_cell_number(cell, ',', &unused);
}

static size_t count_numbers(const motes_row *row) {
    size_t count = 0;
    for (size_t i = row->first; i < row->end; i++) {
        count += is_number(motes_row_cell(row, i));
    }
    return count;
}

static motes_point_column column_at(size_t index) {
    return (motes_point_column){{'f', sizeof(double), false}, index};
}

static motes_point_names names_in(const motes_row *row) {
    motes_point_names names = {0};
    for (size_t i = row->first; i < row->end; i++) {
        const motes_cell cell = motes_row_cell(row, i);
        motes_point_names_add(&names, cell.text, cell.length, 1, column_at(i));
    }
    return names;
}

/* Whether the first row after `at` that says anything is as wide as `width`.
 * That tells a header from a sentence that mentions x, y and z. */
static motes_status matches_next_row(const char *at, char separator, size_t width, motes_row *row,
                                     bool *result) {
    while (*at && (motes_csv_comment_mark(at) || at[strspn(at, " \t")] == '\n')) {
        at = next_line(at);
    }
    MOTES_TRY(motes_split_row(at, separator, row));
    *result = row->end == 0 || row->end == width;
    return MOTES_OK;
}

static void find_color_form(const motes_row *header, motes_csv_layout *layout) {
    static const char *const whole[] = {"color", "colour", "hex", NULL};
    static const char *const cloud_compare[] = {"rf", NULL};
    motes_point_column *color = layout->columns + MOTES_POINT_COLOR;
    if (color[0].type.kind || color[1].type.kind || color[2].type.kind) {
        layout->has_srgb_floats =
            motes_cell_is_among(motes_row_cell(header, color->offset), cloud_compare);
        return;
    }
    for (size_t i = header->first; i < header->end && !layout->has_hex_colors; i++) {
        if (motes_cell_is_among(motes_row_cell(header, i), whole)) {
            layout->has_hex_colors = true;
            color[0] = color[1] = color[2] = column_at(i);
        }
    }
}

static motes_status try_header(const char *at, char separator, motes_row *row,
                               motes_csv_layout *layout) {
    const size_t comment = motes_csv_comment_mark(at);
    MOTES_TRY(motes_split_row(at + comment, separator, row));
    const motes_point_names names = names_in(row);
    motes_csv_layout found = {.separator = separator,
                              .header = at,
                              .rows = row->next,
                              .place = layout->place,
                              .width = row->end};
    found.place.line += row->lines;
    bool is_header = motes_point_names_choose(&names, found.columns);
    find_color_form(row, &found);
    if (is_header && counts_rows(found.rows, 0)) { /* as CloudCompare can save it */
        found.rows = next_line(found.rows);
        found.place.line++;
    }
    if (is_header && (separator == ' ' || comment)) {
        MOTES_TRY(matches_next_row(found.rows, separator, row->end, row, &is_header));
    }
    if (is_header && names.has_repeats) {
        return MOTES_FAIL_AT(layout->place, "two columns have the same name; rename one of them");
    }
    if (is_header) {
        *layout = found;
    }
    return MOTES_OK;
}

static size_t next_filled(const motes_row *row, size_t index) {
    while (index < row->end && motes_row_cell(row, index).length == 0) {
        index++;
    }
    return index;
}

static size_t count_filled(const motes_row *row, size_t first) {
    size_t count = 0;
    for (size_t i = first; i < row->end; i++) {
        count += motes_row_cell(row, i).length > 0;
    }
    return count;
}

/* Sets the layout if the line is three or more numbers, after a label if `may_have_label`. */
static motes_status try_numbers(const char *at, bool may_have_label, motes_row *row,
                                motes_csv_layout *layout) {
    for (const char *separator = separators; *separator && !motes_csv_comment_mark(at);
         separator++) {
        MOTES_TRY(motes_split_row(at, *separator, row));
        size_t index = row->first + (may_have_label && !is_number(motes_row_cell(row, row->first)));
        const size_t numbers = count_numbers(row);
        if (numbers < 3 || numbers != count_filled(row, index)) {
            continue;
        }
        *layout = (motes_csv_layout){.separator = *separator,
                                     .rows = at,
                                     .place = layout->place,
                                     .width = row->end,
                                     .labels = index > row->first ? index : 0,
                                     .numbers = numbers};
        for (size_t n = 0; n < 3; n++, index++) {
            index = next_filled(row, index);
            layout->columns[n] = column_at(index);
        }
        break;
    }
    return MOTES_OK;
}

static motes_status search(const char *text, bool is_counted, bool may_have_label, motes_row *row,
                           motes_csv_layout *layout) {
    layout->place.line = 1;
    for (const char *at = text; *at && layout->place.line <= MAX_TITLE_LINES; at = next_line(at)) {
        for (const char *separator = header_separators; *separator && !layout->rows; separator++) {
            MOTES_TRY(try_header(at, *separator, row, layout));
        }
        const bool is_title = is_counted && layout->place.line <= 2;
        MOTES_TRY(layout->rows || is_title ? MOTES_OK
                                           : try_numbers(at, may_have_label, row, layout));
        if (layout->rows) {
            break;
        }
        layout->place.line++;
    }
    return MOTES_OK;
}

/* What stands above unnamed columns must be a title: not a spoilt point, nor other names. */
static motes_status check_titles(const char *text, bool is_xyz, motes_row *row,
                                 const motes_csv_layout *layout) {
    motes_location place = {layout->place.source, 1};
    for (const char *at = text; at < layout->rows; at = next_line(at), place.line++) {
        const size_t comment = motes_csv_comment_mark(at);
        MOTES_TRY(motes_split_row(at + comment, layout->separator, row));
        const motes_point_names names = names_in(row);
        motes_point_column named[MOTES_POINT_VALUES];
        if (layout->numbers > 3 && motes_point_names_choose(&names, named) &&
            (!is_xyz || named[0].offset != layout->columns[0].offset)) {
            return MOTES_FAIL_AT(place,
                                 "these %zu names do not match the %zu columns below them; give "
                                 "each column one, also that of any row names",
                                 row->end, layout->width);
        }
        if (comment || (layout->is_counted && place.line <= 2)) {
            continue;
        }
        const size_t numbers = count_numbers(row);
        const bool is_as_wide = row->end == layout->width;
        if (numbers >= 2 && (is_as_wide || is_number(motes_row_cell(row, row->first)))) {
            return MOTES_FAIL_AT(place, "this row lacks a finite number for x, y or z");
        }
        if (is_as_wide && (layout->separator != ' ' || names.has_any)) {
            return MOTES_FAIL_AT(place, "this row must name the columns x, y and z");
        }
    }
    return MOTES_OK;
}

static bool counts_columns(const motes_row *row) {
    for (size_t i = row->first; i < row->end; i++) {
        const motes_cell cell = motes_row_cell(row, i);
        double value;
        if (motes_cell_has_decimals(cell) || !motes_cell_number(cell, '.', &value) ||
            value != (double)(i - row->first)) {
            return false;
        }
    }
    return true;
}

/* pandas heads unnamed columns 0,1,2. Its index shows that this is no point, and so do its floats,
 * which always have decimals. */
static motes_status skip_numbered_header(motes_row *row, motes_csv_layout *layout) {
    MOTES_TRY(motes_split_row(layout->rows, layout->separator, row));
    if (!counts_columns(row)) {
        return MOTES_OK;
    }
    const size_t first = row->first;
    const char *below = row->next;
    MOTES_TRY(motes_split_row(below + strspn(below, "\n"), layout->separator, row));
    if (row->end == 0) {
        return MOTES_OK;
    }
    bool are_floats = true;
    for (size_t i = first; i < first + 3; i++) {
        are_floats = are_floats && motes_cell_has_decimals(motes_row_cell(row, i));
    }
    if (are_floats || row->first < first) {
        layout->rows = below;
        layout->place.line++;
        layout->labels = first;
    } else if (layout->separator != ' ') {
        return MOTES_FAIL_AT(layout->place,
                             "0, 1, 2 could be a point or the numbers of the columns; put the "
                             "names x,y,z above it if it is a point, or else in its place");
    }
    return MOTES_OK;
}

motes_status motes_find_csv_layout(const char *path, const char *text, bool is_xyz, motes_row *row,
                                   motes_csv_layout *layout) {
    *layout = (motes_csv_layout){.place = {path, 1}};
    /* Labels come second, because a note such as "Origin,0,0,0" may stand above a header. */
    const bool is_counted = is_xyz && counts_rows(text, 1);
    MOTES_TRY(search(text, is_counted, false, row, layout));
    MOTES_TRY(layout->rows ? MOTES_OK : search(text, is_counted, true, row, layout));
    if (!layout->rows) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s: no row names the columns x, y and z, or is three numbers; %s", path,
                          advice);
    }
    if (layout->header) {
        return MOTES_OK;
    }
    layout->is_counted = is_counted;
    MOTES_TRY(check_titles(text, is_xyz, row, layout));
    if (layout->numbers > 3 && !is_xyz) {
        return MOTES_FAIL_AT(layout->place, "which of these %zu numbers are x, y and z? To say, %s",
                             layout->numbers, advice);
    }
    return skip_numbered_header(row, layout);
}
