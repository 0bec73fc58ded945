#include "io/import/formats/csv_cells.h"
#include "io/util/names.h"
#include "io/util/number.h"

enum {
    MAX_NUMBER = 128 /* characters */
};

static const char no_break_space[] = "\xC2\xA0";

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool take(motes_cell *cell, const char *start) {
    const size_t length = strlen(start);
    if (cell->length < length || memcmp(cell->text, start, length) != 0) {
        return false;
    }
    *cell = (motes_cell){cell->text + length, cell->length - length};
    return true;
}

static bool take_last(motes_cell *cell, const char *end) {
    const size_t length = strlen(end);
    const bool found =
        cell->length >= length && memcmp(cell->text + cell->length - length, end, length) == 0;
    cell->length -= found ? length : 0;
    return found;
}

static motes_cell trimmed(const char *start, const char *end) {
    motes_cell cell = {start, (size_t)(end - start)};
    while (take(&cell, " ") || take(&cell, "\t") || take(&cell, no_break_space) ||
           take_last(&cell, " ") || take_last(&cell, "\t") || take_last(&cell, no_break_space)) {
    }
    return cell;
}

static bool ends_cell(char c, char separator) {
    return c == separator || c == '\n' || c == '\0' || (separator == ' ' && c == '\t');
}

static const char *skip_padding(const char *at, char separator) {
    while (is_blank(*at) && (*at != separator || separator == ' ')) {
        at++;
    }
    return at;
}

/* Null unless the cell ends with it: a title may begin with a quotation. */
static const char *closing_quote(const char *opening, char separator) {
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"') {
        quote = strchr(quote + 2, '"');
    }
    return quote && (ends_cell(quote[1], separator) ||
                     ends_cell(*skip_padding(quote + 1, separator), separator))
               ? quote
               : NULL;
}

/* Returns the place after the cell. */
static const char *scan_cell(const char *start, char separator, motes_cell *cell, uint32_t *lines) {
    const char *quote = *start == '"' ? closing_quote(start, separator) : NULL;
    for (const char *at = start; quote && at < quote; at++) {
        *lines += *at == '\n';
    }
    const char *end = quote ? quote : start;
    while (!ends_cell(*end, separator)) {
        end++;
    }
    *cell = quote ? trimmed(start + 1, quote) : trimmed(start, end);
    return end;
}

motes_status motes_split_row(const char *at, char separator, motes_row *row) {
    row->cells.count = row->first = row->end = 0;
    row->lines = 1;
    for (;; at++) {
        motes_cell cell;
        at = scan_cell(skip_padding(at, separator), separator, &cell, &row->lines);
        /* Between blanks, a unit in brackets belongs to the name before it. */
        const bool is_unit = separator == ' ' && row->end > 0 && cell.length > 2 &&
                             strchr("([", cell.text[0]) && !is_digit(cell.text[1]);
        if (!is_unit) {
            MOTES_TRY(motes_array_append(&row->cells, &cell, sizeof cell));
        }
        if (cell.length > 0) {
            row->first = row->end > 0 ? row->first : row->cells.count - 1;
            row->end = row->cells.count;
        }
        if (*at == '\n' || *at == '\0') {
            row->next = at + (*at == '\n');
            return MOTES_OK;
        }
    }
}

motes_cell motes_row_cell(const motes_row *row, size_t index) {
    return index < row->cells.count ? ((const motes_cell *)row->cells.items)[index]
                                    : (motes_cell){"", 0};
}

static size_t count_digits(motes_cell cell) {
    size_t count = 0;
    while (count < cell.length && is_digit(cell.text[count])) {
        count++;
    }
    return count;
}

static bool take_group_mark(motes_cell *cell, char mark) {
    return take(cell, mark == '.' ? "," : ".") || take(cell, " ") || take(cell, "'") ||
           take(cell, no_break_space) || take(cell, "\xE2\x80\xAF") /* a narrow one */ ||
           take(cell, "\xE2\x80\x99") /* a curly apostrophe */;
}

/* Moves `count` characters to the end of `plain`. */
static void move(motes_cell *cell, size_t count, char *plain, size_t *used) {
    memcpy(plain + *used, cell->text, count);
    *used += count;
    *cell = (motes_cell){cell->text + count, cell->length - count};
}

bool motes_cell_number(motes_cell cell, char mark, double *value) {
    if (cell.length == 0 || cell.length >= MAX_NUMBER) {
        return false;
    }
    char plain[MAX_NUMBER + 1] = "+";
    size_t used = 1;
    if (take(&cell, "(")) {
        plain[0] = '-';
        if (!take_last(&cell, ")")) {
            return false;
        }
    } else if (take(&cell, "-") || take(&cell, "\xE2\x88\x92") /* the minus sign */) {
        plain[0] = '-';
    } else {
        take(&cell, "+");
    }
    const size_t leading = count_digits(cell);
    move(&cell, leading, plain, &used);
    while (leading >= 1 && leading <= 3 && plain[1] != '0' && take_group_mark(&cell, mark)) {
        if (count_digits(cell) != 3) {
            return false;
        }
        move(&cell, 3, plain, &used);
    }
    if (mark == '.' ? take(&cell, ".") : take(&cell, ",")) {
        if (mark == ',' && count_digits(cell) == 0) { /* "1, 2, 3" is a list */
            return false;
        }
        plain[used++] = '.';
    } else if (cell.length > 0 && !strchr("eE", cell.text[0])) {
        return false;
    }
    move(&cell, cell.length, plain, &used);
    plain[used] = '\0';
    return motes_parse_real(plain, value);
}

bool motes_cell_is_among(motes_cell cell, const char *const *words) {
    char word[16];
    if (take(&cell, "(") || take(&cell, "[")) {
        cell.length -= cell.length > 0;
    }
    take_last(&cell, ":");
    if (cell.length >= sizeof word) {
        return false;
    }
    memcpy(word, cell.text, cell.length);
    word[cell.length] = '\0';
    while (*words && !motes_same_word(word, *words)) {
        words++;
    }
    return *words != NULL;
}

bool motes_cell_has_decimals(motes_cell cell) {
    for (size_t i = 0; i < cell.length; i++) {
        if (strchr(".,eE", cell.text[i])) {
            return true;
        }
    }
    return false;
}

bool motes_cell_color(motes_cell cell, double rgb[3]) {
    if ((cell.length != 4 && cell.length != 7 && cell.length != 9) || cell.text[0] != '#' ||
        strspn(cell.text + 1, "0123456789abcdefABCDEF") < cell.length - 1) {
        return false;
    }
    const size_t digits = cell.length == 4 ? 1 : 2;
    for (size_t c = 0; c < 3; c++) {
        const char pair[] = {cell.text[1 + c * digits], cell.text[(c + 1) * digits], '\0'};
        rgb[c] = (double)strtoul(pair, NULL, 16);
    }
    return true;
}

bool motes_cell_is_summary(motes_cell cell) {
    static const char *const labels[] = {"total", "totals",  "subtotal", "grand total",
                                         "sum",   "average", "mean",     NULL};
    return motes_cell_is_among(cell, labels);
}
