/* Points in a table of text, as spreadsheets and scanners save it. */
#include "io/import/formats/csv_layout.h"
#include "io/import/formats/xyz_columns.h"
#include "io/import/mesh_reader.h"

static const char *const value_names[MOTES_POINT_VALUES] = {"x",  "y",   "z",     "vx",   "vy",
                                                            "vz", "red", "green", "blue", "radius"};
static const char *const units[] = {"m",    "cm",    "mm",     "km",    "ft",
                                    "in",   "meter", "meters", "metre", "metres",
                                    "feet", "unit",  "units",  "-",     NULL};

typedef struct reader {
    motes_csv_layout layout;
    motes_row row;
    const char *next;
    motes_location place; /* of `row` */
    uint32_t next_line;
    motes_location note; /* a line of words, which may stand only below the points; or line 0 */
    bool has_points;
    bool has_float_colors;
    char mark; /* the decimal one */
    uint32_t line_of_mark;
} reader;

static void rewind_rows(reader *r) {
    r->next = r->layout.rows;
    r->place = r->layout.place;
    r->next_line = r->place.line;
    r->note.line = 0;
    r->has_points = false;
}

static motes_cell value_cell(const reader *r, size_t value) {
    return motes_row_cell(&r->row, r->layout.columns[value].offset);
}

static int shown(motes_cell cell) {
    return cell.length < 40 ? (int)cell.length : 40;
}

/* Files that were joined repeat their header. */
static bool is_header_again(const reader *r, const char *line) {
    const size_t length = strcspn(line, "\n");
    const char *header = r->layout.header;
    return header && strncmp(line, header, length) == 0 && strchr("\n", header[length]);
}

static bool is_units(const reader *r) {
    return !r->has_points && motes_cell_is_among(value_cell(r, 1), units) &&
           motes_cell_is_among(value_cell(r, 2), units);
}

/* A row that fits the columns is no comment, though it starts with a label such as "#A1". */
static bool fits_columns(const reader *r) {
    const motes_csv_layout *layout = &r->layout;
    if (r->row.end > layout->width ||
        (layout->separator == ' ' &&
         (r->row.end < layout->width || motes_row_cell(&r->row, 0).length == 1))) {
        return false;
    }
    size_t numbers = 0;
    for (size_t v = 0; v < 3; v++) {
        if (layout->columns[v].offset == 0) {
            return false;
        }
        numbers += motes_cell_number(value_cell(r, v), '.', &(double){0}) ||
                   motes_cell_number(value_cell(r, v), ',', &(double){0});
    }
    /* A point with a spoilt cell must be refused, not skipped. */
    return numbers >= (layout->separator == ' ' || r->row.end < layout->width ? 2U : 1U);
}

/* Leaves the next point in `row`, or at the end no cell. */
static motes_status next_point(reader *r) {
    while (*r->next) {
        const char *line = r->next;
        r->place.line = r->next_line;
        MOTES_TRY(motes_split_row(line, r->layout.separator, &r->row));
        const motes_cell first = motes_row_cell(&r->row, r->row.first);
        if (motes_csv_comment_mark(line) && !fits_columns(r)) {
            line += strcspn(line, "\n");
            r->next = line + (*line == '\n');
            r->next_line++;
            continue;
        }
        r->next = r->row.next;
        r->next_line += r->row.lines;
        if (r->row.end == 0 || is_header_again(r, line) || is_units(r) ||
            motes_cell_is_summary(first)) {
            continue;
        }
        if (r->row.end == r->row.first + 1 && !strchr("+-.0123456789", first.text[0])) {
            r->note = r->note.line ? r->note : r->place;
            continue;
        }
        if (r->note.line && r->has_points) {
            return MOTES_FAIL_AT(r->note, "this row, between points, has no x, y and z");
        }
        r->note.line = 0;
        r->has_points = true;
        return MOTES_OK;
    }
    r->row.end = 0;
    return MOTES_OK;
}

/* The first number that can be read only one way settles the decimal mark for the whole file. */
static motes_status find_mark(reader *r) {
    motes_cell doubtful = {0};
    motes_location place = {0};
    rewind_rows(r);
    do {
        MOTES_TRY(next_point(r));
        for (size_t v = 0; r->row.end > 0 && v < MOTES_POINT_VALUES; v++) {
            const motes_cell cell =
                r->layout.columns[v].type.kind ? value_cell(r, v) : (motes_cell){"", 0};
            double by_point = 0, by_comma = 0;
            const bool has_point = motes_cell_number(cell, '.', &by_point);
            if (has_point != motes_cell_number(cell, ',', &by_comma)) {
                r->mark = has_point ? '.' : ',';
                r->line_of_mark = r->place.line;
                return MOTES_OK;
            }
            /* Semicolons are what spreadsheets use where the comma is the decimal mark. */
            if (has_point && by_point != by_comma && !doubtful.text &&
                !memchr(cell.text, r->layout.separator == ';' ? ',' : '.', cell.length)) {
                doubtful = cell;
                place = r->place;
            }
        }
    } while (r->row.end > 0);
    if (doubtful.text) {
        return MOTES_FAIL_AT(place,
                             "'%.*s' could have decimals or thousands, and no other number shows "
                             "which; save it with four decimals, or with no mark for thousands",
                             shown(doubtful), doubtful.text);
    }
    r->mark = r->layout.separator == ';' ? ',' : '.';
    return MOTES_OK;
}

static motes_status refuse_cell(const reader *r, size_t value) {
    const motes_cell cell = value_cell(r, value);
    if (cell.length == 0) {
        return MOTES_FAIL_AT(r->place, "this row has no %s", value_names[value]);
    }
    if (motes_cell_number(cell, r->mark == '.' ? ',' : '.', &(double){0})) {
        return MOTES_FAIL_AT(r->place, "%s is '%.*s', but line %u has '%c' as its decimal mark",
                             value_names[value], shown(cell), cell.text, (unsigned)r->line_of_mark,
                             r->mark);
    }
    return MOTES_FAIL_AT(r->place, "%s is '%.*s', which is not a finite number", value_names[value],
                         shown(cell), cell.text);
}

static motes_status read_point(reader *r, motes_mesh_builder *mesh) {
    const motes_csv_layout *layout = &r->layout;
    /* Between blanks, a missing cell would move the rest. */
    if (r->row.end > layout->width || (r->row.end < layout->width && layout->separator == ' ')) {
        return MOTES_FAIL_AT(r->place, "this row has %zu cells, and the %s has %zu%s", r->row.end,
                             layout->header ? "header" : "first", layout->width,
                             layout->separator == ',' ? "; a number with a comma needs quotes"
                                                      : "");
    }
    /* Else a gap in the first row would pass for an empty column. */
    for (size_t i = 0, v = 0; !layout->header && v < 3; i++) {
        if (i == layout->columns[v].offset) {
            v++;
        } else if (i >= layout->labels && motes_row_cell(&r->row, i).length > 0) {
            return MOTES_FAIL_AT(layout->place, "cell %zu is empty here, and not on line %u", i + 1,
                                 (unsigned)r->place.line);
        }
    }
    double values[MOTES_POINT_VALUES] = {0};
    const motes_cell hex = value_cell(r, MOTES_POINT_COLOR);
    if (layout->has_hex_colors && !motes_cell_color(hex, values + MOTES_POINT_COLOR)) {
        return MOTES_FAIL_AT(r->place,
                             "the colour is '%.*s'; write #rrggbb, or rename the column to skip it",
                             shown(hex), hex.text);
    }
    for (size_t v = 0; v < MOTES_POINT_VALUES; v++) {
        const bool is_color = v >= MOTES_POINT_COLOR && v < MOTES_POINT_RADIUS;
        if (!layout->columns[v].type.kind || (is_color && layout->has_hex_colors)) {
            continue;
        }
        if (!motes_cell_number(value_cell(r, v), r->mark, &values[v])) {
            return refuse_cell(r, v);
        }
        r->has_float_colors |= is_color && motes_cell_has_decimals(value_cell(r, v));
    }
    return motes_add_point(mesh, values, layout->columns);
}

static motes_status find_unnamed_color(reader *r) {
    motes_csv_layout *layout = &r->layout;
    if (layout->numbers > MOTES_XYZ_MAX_NUMBERS) {
        return MOTES_FAIL_AT(layout->place, "more than %d columns need a row of names above them",
                             MOTES_XYZ_MAX_NUMBERS);
    }
    motes_xyz_columns columns = {.numbers = layout->numbers,
                                 .x_jumps = layout->labels > 0,
                                 .x_is_real = layout->labels > 0,
                                 .is_counted = layout->is_counted};
    size_t cells[MOTES_XYZ_MAX_NUMBERS] = {0};
    rewind_rows(r);
    MOTES_TRY(next_point(r));
    for (size_t i = layout->columns[0].offset, n = 0; i < r->row.end && n < layout->numbers; i++) {
        if (motes_row_cell(&r->row, i).length > 0) {
            cells[n++] = i;
        }
    }
    while (r->row.end > 0) {
        double values[MOTES_XYZ_MAX_NUMBERS] = {0};
        for (size_t n = 0; n < layout->numbers; n++) {
            /* A spoilt cell is refused later, if its column is used. */
            const motes_cell cell = motes_row_cell(&r->row, cells[n]);
            if (!motes_cell_number(cell, r->mark, &values[n]) &&
                !motes_cell_number(cell, r->mark == '.' ? ',' : '.', &values[n])) {
                values[n] = 0;
            }
        }
        motes_xyz_columns_add(&columns, values);
        MOTES_TRY(next_point(r));
    }
    size_t red;
    MOTES_TRY(motes_xyz_find_color(&columns, layout->place, &red));
    for (size_t c = 0; red > 0 && c < 3; c++) {
        layout->columns[MOTES_POINT_COLOR + c] =
            (motes_point_column){layout->columns[0].type, cells[red + c]};
    }
    return MOTES_OK;
}

static motes_color_kind color_kind(const reader *r) {
    if (!r->layout.header || r->layout.has_hex_colors) {
        return MOTES_COLORS_WHOLE;
    }
    if (r->layout.has_srgb_floats) {
        return MOTES_COLORS_SRGB;
    }
    return r->has_float_colors ? MOTES_COLORS_LINEAR : MOTES_COLORS_DIGITS;
}

static motes_status read_points(reader *r, motes_mesh_builder *mesh) {
    MOTES_TRY(find_mark(r));
    if (r->layout.numbers > 3) {
        MOTES_TRY(find_unnamed_color(r));
    }
    rewind_rows(r);
    MOTES_TRY(next_point(r));
    while (r->row.end > 0) {
        MOTES_TRY(read_point(r, mesh));
        MOTES_TRY(next_point(r));
    }
    if (r->note.line && !r->has_points) {
        return MOTES_FAIL_AT(r->note, "this row has no x, y and z");
    }
    return motes_linearize_colors(r->place.source, color_kind(r), mesh);
}

static motes_status read_table(const char *path, motes_bytes *bytes, bool is_xyz,
                               motes_mesh_builder *mesh) {
    MOTES_TRY(motes_take_text(path, bytes));
    reader r = {0};
    motes_status status = motes_find_csv_layout(path, bytes->data, is_xyz, &r.row, &r.layout);
    status = status == MOTES_OK ? read_points(&r, mesh) : status;
    free(r.row.cells.items);
    return status;
}

motes_status motes_read_csv(const char *path, motes_bytes *bytes, motes_mesh_builder *mesh) {
    return read_table(path, bytes, false, mesh);
}

motes_status motes_read_xyz(const char *path, motes_bytes *bytes, motes_mesh_builder *mesh) {
    return read_table(path, bytes, true, mesh);
}
