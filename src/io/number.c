#include "io/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DIGITS = 128,
    MAX_EXPONENT = 100000
};

/* digits * 10^exponent, with no zero at either end of the digits. */
typedef struct decimal {
    bool negative;
    char digits[MAX_DIGITS + 1];
    int length;
    int exponent;
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *scan_sign(const char *at, bool *negative) {
    *negative = *at == '-';
    return *at == '-' || *at == '+' ? at + 1 : at;
}

/* The scanners return the place after what they read, or null. */
static const char *scan_digits(const char *at, char mark, decimal *number) {
    bool fraction = false;
    int seen = 0;
    for (;; at++) {
        if (*at == mark && !fraction) {
            fraction = true;
        } else if (is_digit(*at) && seen < MAX_DIGITS) {
            seen++;
            number->exponent -= fraction;
            if (number->length > 0 || *at != '0') {
                number->digits[number->length++] = *at;
            }
        } else if (*at != '_' || seen == 0 || !is_digit(at[1])) {
            return seen > 0 ? at : NULL;
        }
    }
}

static const char *scan_exponent(const char *at, decimal *number) {
    bool negative;
    at = scan_sign(at, &negative);
    if (!is_digit(*at)) {
        return NULL;
    }
    int exponent = 0;
    for (; is_digit(*at); at++) {
        exponent = exponent < MAX_EXPONENT ? 10 * exponent + (*at - '0') : exponent;
    }
    number->exponent += negative ? -exponent : exponent;
    return at;
}

static const char *scan_decimal(const char *at, char mark, decimal *number) {
    *number = (decimal){0};
    at = scan_digits(scan_sign(at, &number->negative), mark, number);
    if (at && (*at == 'e' || *at == 'E')) {
        at = scan_exponent(at + 1, number);
    }
    while (number->length > 0 && number->digits[number->length - 1] == '0') {
        number->digits[--number->length] = '\0';
        number->exponent++;
    }
    if (number->length == 0) {
        number->exponent = 0;
    }
    return at;
}

static bool parse_decimal(const char *text, decimal *number) {
    const char *end = scan_decimal(text, '.', number);
    return end && *end == '\0';
}

static double magnitude(const decimal *number) {
    /* Both the digits and the power of ten are exact doubles here, so there is one rounding. */
    if (number->length <= 15 && abs(number->exponent) <= 22) {
        double digits = 0;
        double power = 1;
        for (int i = 0; i < number->length; i++) {
            digits = 10 * digits + (number->digits[i] - '0');
        }
        for (int i = abs(number->exponent); i > 0; i--) {
            power *= 10;
        }
        return number->exponent < 0 ? digits / power : digits * power;
    }
    /* With no decimal mark left in it, strtod reads it the same in every locale. */
    char plain[MAX_DIGITS + 32];
    (void)snprintf(plain, sizeof plain, "%se%d", number->digits, number->exponent);
    return strtod(plain, NULL);
}

const char *motes_scan_real(const char *text, char mark, double *value) {
    decimal number;
    const char *end = scan_decimal(text, mark, &number);
    if (!end) {
        return NULL;
    }
    *value = number.negative ? -magnitude(&number) : magnitude(&number);
    return isfinite(*value) ? end : NULL;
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

static bool scale_up(uint64_t *value, int power_of_ten) {
    for (int i = 0; i < power_of_ten; i++) {
        if (!append_digit(value, 10, 0)) {
            return false;
        }
    }
    return true;
}

static bool to_whole(const decimal *number, int power_of_ten, uint64_t *value) {
    *value = 0;
    for (int i = 0; i < number->length; i++) {
        if (!append_digit(value, 10, (unsigned)(number->digits[i] - '0'))) {
            return false;
        }
    }
    return !(number->negative && *value != 0) && scale_up(value, power_of_ten);
}

static bool parse_hexadecimal(const char *text, uint64_t *value) {
    static const char digits[] = "0123456789abcdef";
    *value = 0;
    for (const char *at = text; *at; at++) {
        const char *digit = strchr(digits, tolower((unsigned char)*at));
        if (!digit || !append_digit(value, 16, (unsigned)(digit - digits))) {
            return false;
        }
    }
    return *text != '\0';
}

bool motes_parse_count(const char *text, uint64_t *value) {
    if (text[0] == '0' && text[1] == 'x') {
        return parse_hexadecimal(text + 2, value);
    }
    decimal number;
    return parse_decimal(text, &number) && number.exponent >= 0 &&
           to_whole(&number, number.exponent, value);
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

bool motes_parse_ratio(const char *text, motes_ratio *value) {
    decimal above;
    decimal below = {.digits = "1", .length = 1};
    const char *rest = scan_decimal(text, '.', &above);
    if (!rest) {
        return false;
    }
    rest += strspn(rest, " ");
    if (*rest && (*rest != '/' || !parse_decimal(rest + 1 + strspn(rest + 1, " "), &below))) {
        return false;
    }
    uint64_t numerator;
    uint64_t denominator;
    if (!to_whole(&above, above.exponent - below.exponent, &numerator) ||
        !to_whole(&below, below.exponent - above.exponent, &denominator) || denominator == 0) {
        return false;
    }
    uint64_t divisor = greatest_common_divisor(denominator, numerator);
    numerator /= divisor;
    denominator /= divisor;
    *value = (motes_ratio){(uint32_t)numerator, (uint32_t)denominator};
    return numerator <= UINT32_MAX && denominator <= UINT32_MAX;
}
