#include "io/util/number.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LENGTH = 160,
    MAX_EXPONENT = 100000
};

static locale_t c_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Copies what may belong to a decimal number, without its underscores. That keeps strtod_l from the
 * blanks, words and hexadecimal numbers that it would also take. */
static void copy_plainly(const char *at, char mark, char plain[MAX_LENGTH + 1]) {
    bool has_digit = false, in_exponent = false;
    size_t length = 0;
    for (; length < MAX_LENGTH; at++) {
        if (is_digit(*at) || *at == '-' || *at == '+' || *at == 'e' || *at == 'E') {
            has_digit |= is_digit(*at);
            in_exponent |= *at == 'e' || *at == 'E';
            plain[length++] = *at;
        } else if (*at == mark) {
            plain[length++] = '.';
        } else if (*at != '_' || !has_digit || in_exponent || !is_digit(at[1])) {
            break;
        }
    }
    plain[length] = '\0';
}

const char *motes_scan_real(const char *text, char mark, double *value) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, make_c_locale) != 0 || !c_locale) {
        return NULL;
    }
    char plain[MAX_LENGTH + 1], *end;
    copy_plainly(text, mark, plain);
    *value = strtod_l(plain, &end, c_locale);
    if (end == plain || end == plain + MAX_LENGTH || *end == 'e' || *end == 'E' ||
        !isfinite(*value)) {
        return NULL;
    }
    for (ptrdiff_t left = end - plain; left > 0; text++) {
        left -= *text != '_';
    }
    return text;
}

bool motes_parse_real(const char *text, double *value) {
    const char *end = motes_scan_real(text, '.', value);
    return end && *end == '\0';
}

static bool append_digit(uint64_t *value, unsigned base, unsigned digit) {
    bool fits = *value <= (UINT64_MAX - digit) / base;
    *value = *value * base + digit;
    return fits;
}

static bool scale_up(uint64_t *value, long power_of_ten) {
    for (long i = 0; *value != 0 && i < power_of_ten; i++) {
        if (!append_digit(value, 10, 0)) {
            return false;
        }
    }
    return true;
}

/* digits * 10^exponent, with no zero at the end of the digits. */
typedef struct decimal {
    uint64_t digits;
    long exponent;
} decimal;

/* The exact value of a number that motes_scan_real took. False if it is negative or too long. */
static bool read_exactly(const char *text, decimal *number) {
    char plain[MAX_LENGTH + 1] = "";
    copy_plainly(text, '.', plain);
    *number = (decimal){0};
    const char *at = plain + (plain[0] == '-' || plain[0] == '+');
    long zeros = 0;
    for (bool fraction = false; is_digit(*at) || *at == '.'; at++) {
        number->exponent -= fraction;
        fraction |= *at == '.';
        zeros += *at == '0';
        if (*at > '0') {
            if (!scale_up(&number->digits, zeros) ||
                !append_digit(&number->digits, 10, (unsigned)(*at - '0'))) {
                return false;
            }
            zeros = 0;
        }
    }
    const long power = *at ? strtol(at + 1, NULL, 10) : 0;
    if (number->digits == 0) {
        number->exponent = 0;
        return true;
    }
    if (plain[0] == '-' || power < -MAX_EXPONENT) {
        return false;
    }
    number->exponent += zeros + power;
    return true;
}

static bool parse_digits(const char *text, unsigned base, bool underscores, uint64_t *value) {
    *value = 0;
    for (const char *at = text; *at; at++) {
        at += underscores && at > text && *at == '_';
        const char *digit = *at ? strchr("0123456789abcdefABCDEF", *at) : NULL;
        const unsigned worth = !digit          ? base
                               : is_digit(*at) ? (unsigned)(*at - '0')
                                               : (unsigned)((*at | ' ') - 'a' + 10);
        if (worth >= base || !append_digit(value, base, worth)) {
            return false;
        }
    }
    return *text != '\0';
}

const char *motes_in_decimal(const char *text, char spare[MOTES_DECIMAL_SIZE]) {
    const char *at = text + (*text == '-' || *text == '+');
    const unsigned base = at[0] != '0' ? 0 : at[1] == 'b' ? 2 : at[1] == 'o' ? 8 : 16;
    uint64_t value;
    if (base == 0 || (base == 16 && at[1] != 'x') || !parse_digits(at + 2, base, true, &value)) {
        return text;
    }
    (void)snprintf(spare, MOTES_DECIMAL_SIZE, "%s%" PRIu64, *text == '-' ? "-" : "", value);
    return spare;
}

bool motes_parse_count(const char *text, uint64_t *value) {
    if (text[0] == '0' && text[1] == 'x') {
        return parse_digits(text + 2, 16, false, value);
    }
    double real;
    decimal number;
    if (!motes_parse_real(text, &real) || !read_exactly(text, &number)) {
        return false;
    }
    *value = number.digits;
    return number.exponent >= 0 && scale_up(value, number.exponent);
}

bool motes_parse_int32(const char *text, int32_t *value) {
    bool negative = text[0] == '-' && is_digit(text[1]);
    uint64_t size;
    if (!motes_parse_count(text + negative, &size) || size > (uint64_t)INT32_MAX + negative) {
        return false;
    }
    *value = (int32_t)(negative ? -(int64_t)size : (int64_t)size);
    return true;
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool exact_ratio(const char *dividend, const char *divisor, motes_ratio *value) {
    decimal above, below;
    if (!read_exactly(dividend, &above) || !read_exactly(divisor, &below) ||
        !scale_up(&above.digits, above.exponent - below.exponent) ||
        !scale_up(&below.digits, below.exponent - above.exponent) || below.digits == 0) {
        return false;
    }
    const uint64_t common = greatest_common_divisor(below.digits, above.digits);
    *value = (motes_ratio){(uint32_t)(above.digits / common), (uint32_t)(below.digits / common)};
    return above.digits / common <= UINT32_MAX && below.digits / common <= UINT32_MAX;
}

/* The first convergent of its continued fraction that agrees with `real` to 15 digits, which is
 * as many as spreadsheets print. */
static bool simplest_ratio(double real, motes_ratio *value) {
    double above[2] = {0, 1}, below[2] = {1, 0};
    for (double rest = real;;) {
        const double whole = floor(rest);
        const double numerator = whole * above[1] + above[0];
        const double denominator = whole * below[1] + below[0];
        if (!(numerator <= UINT32_MAX && denominator <= UINT32_MAX)) {
            return false;
        }
        if (fabs(numerator / denominator - real) <= 5e-15 * real) {
            *value = (motes_ratio){(uint32_t)numerator, (uint32_t)denominator};
            return true;
        }
        above[0] = above[1];
        above[1] = numerator;
        below[0] = below[1];
        below[1] = denominator;
        rest = rest > whole ? 1 / (rest - whole) : (double)INFINITY;
    }
}

bool motes_parse_ratio(const char *text, motes_ratio *value) {
    double above, below;
    const char *rest = motes_scan_real(text, '.', &above);
    if (!rest) {
        return false;
    }
    rest += strspn(rest, " ");
    const char *divisor = *rest == '/' ? rest + 1 + strspn(rest + 1, " ") : "1";
    if ((*rest && *rest != '/') || !motes_parse_real(divisor, &below)) {
        return false;
    }
    if (exact_ratio(text, divisor, value)) {
        return true;
    }
    /* A fraction of whole numbers is not a rounded one. */
    const bool is_rounded = above != floor(above) || below != floor(below);
    return is_rounded && above > 0 && below > 0 && simplest_ratio(above / below, value);
}
