/* Numbers from text, whatever the locale. Each parser takes the whole text or returns false.
 * Underscores may stand between digits. */
#ifndef MOTES_IO_UTIL_NUMBER_H
#define MOTES_IO_UTIL_NUMBER_H

#include "io/util/common.h"

/* Finite numbers only. */
bool motes_parse_real(const char *text, double *value);

/* The same for the start of a text, with the given decimal mark. Returns its end, or null. */
const char *motes_scan_real(const char *text, char mark, double *value);

/* Exact, and in any spelling of a whole number, such as 1e6, 2.5e3 or 0xFF. */
bool motes_parse_count(const char *text, uint64_t *value);
bool motes_parse_int32(const char *text, int32_t *value);

/* 60, 59.94 or 60000/1001, in lowest terms. It may be 0. A decimal too long for that, such as
 * 23.976023976023978, gives the fraction that it was rounded from. */
bool motes_parse_ratio(const char *text, motes_ratio *value);

enum {
    MOTES_DECIMAL_SIZE = 24
};

/* Spells YAML's integers in other bases, such as 0b11, 0o17 and -0xFF_FF, for the parsers above.
 * Returns `spare`, or `text` if it is not one of them. */
const char *motes_in_decimal(const char *text, char spare[MOTES_DECIMAL_SIZE]);

#endif
