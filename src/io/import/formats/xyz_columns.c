#include "io/import/formats/xyz_columns.h"

#include <math.h>

void motes_xyz_columns_add(motes_xyz_columns *columns, const double *row) {
    columns->x_jumps |=
        row[0] != floor(row[0]) || (columns->rows > 0 && row[0] != columns->last_x + 1);
    columns->x_is_real |= row[0] != floor(row[0]) || row[0] < 0;
    columns->y_has_fraction |= row[1] != floor(row[1]);
    columns->last_x = row[0];
    columns->rows++;
    for (size_t i = 3; i + 3 <= columns->numbers; i++) {
        struct motes_xyz_triple *triple = &columns->triples[i];
        double square = 0;
        for (size_t c = i; c < i + 3; c++) {
            square += row[c] * row[c];
            triple->negative |= row[c] < 0;
            triple->not_bytes |= row[c] < 0 || row[c] > 255 || row[c] != floor(row[c]);
            triple->passes_one |= row[c] > 1;
        }
        /* Normals are rounded, and are zero where none was found. */
        triple->not_unit |= square != 0 && fabs(square - 1) > 0.05;
    }
}

motes_status motes_xyz_find_color(const motes_xyz_columns *columns, motes_location place,
                                  size_t *red) {
    const struct motes_xyz_triple *triples = columns->triples;
    size_t first = 3, end = columns->numbers;
    /* A normal stands last, or straight after the position. */
    if (end >= 6 && !triples[end - 3].not_unit && end != 7 && end != 8) {
        end -= 3;
    } else if (end >= 6 && !triples[first].not_unit) {
        first += 3;
    }
    size_t possible = 0, bytes = 0;
    *red = 0;
    for (size_t i = first; i + 3 <= end; i++) {
        possible += !triples[i].negative && triples[i].not_unit;
        if (!triples[i].not_bytes && triples[i].passes_one) {
            *red = i;
            bytes++;
        }
    }
    const size_t unexplained = end - first - (bytes > 0 ? 3 : 0);
    if (columns->rows > 1 && !columns->x_jumps && unexplained > 0) {
        return MOTES_FAIL_AT(place, "the first column counts the rows, so it may not be x; put a "
                                    "row of names such as id x y z above the points");
    }
    if (!columns->x_is_real && (columns->y_has_fraction || columns->is_counted) &&
        unexplained > 0) {
        return MOTES_FAIL_AT(
            place, "the first column is whole numbers, so it may be a type or a point's number and "
                   "not x; put a row of names such as id x y z above the points");
    }
    if (possible > 0 && bytes != 1) {
        return MOTES_FAIL_AT(place,
                             "which of these %zu numbers are a colour, if any? To say, put a name "
                             "for each, such as x y z intensity r g b, above the points",
                             columns->numbers);
    }
    return MOTES_OK;
}
