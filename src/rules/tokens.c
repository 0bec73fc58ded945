#include "rules/tokens.h"

#include "base/rounding.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static const char digits[] = "0123456789", hex_digits[] = "0123456789abcdefABCDEF";

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static const char *end_of_word(const char *at) {
    while (is_letter(*at) || is_digit(*at)) {
        at++;
    }
    return at;
}

static motes_token token_of(motes_token_kind kind, const char *at, const char *end) {
    return (motes_token){.kind = kind, .length = (int)(end - at), .at = at};
}

static motes_token fault(const char *at, const char *end, const char *why) {
    motes_token token = token_of(MOTES_TOKEN_FAULT, at, end);
    token.fault = why;
    return token;
}

/* Stops at a comment that never ends. Text from a web page often has no-break spaces. */
static const char *skip_spaces(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\v\f");
        if (at[0] == '\xc2' && at[1] == '\xa0') {
            at += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/")) {
            at = strstr(at + 2, "*/") + 2;
        } else {
            return at;
        }
    }
}

/* strtof is given the digits without their point, which is the only part that follows the locale.
 */
static motes_token read_float(const char *at, const char *end, size_t whole, size_t fraction,
                              const char *exponent) {
    char text[MOTES_MAX_NAME + 32];
    const long power = exponent ? strtol(exponent, NULL, 10) : 0;
    (void)snprintf(text, sizeof text, "%.*s%.*se%ld", (int)whole, at, (int)fraction, at + whole + 1,
                   (power < -1000 ? -1000 : power) - (long)fraction);
    const float value = strtof(text, NULL);
    motes_token token = token_of(MOTES_TOKEN_FLOAT, at, end);
    memcpy(&token.bits, &value, sizeof value);
    return value <= FLT_MAX ? token : fault(at, end, "is too large for a float");
}

/* A decimal that no int holds can still stand for a float. */
static motes_token read_int(const char *at, const char *end, bool is_hex) {
    if (!is_hex && at[0] == '0' && end > at + 1) {
        return fault(at, end, "begins with 0, which would make it octal; leave that out");
    }
    const unsigned long long value = strtoull(at, NULL, is_hex ? 16 : 10);
    if (value > (is_hex ? UINT32_MAX : INT32_MAX)) {
        return is_hex ? fault(at, end, "is too large for an int")
                      : read_float(at, end, (size_t)(end - at), 0, NULL);
    }
    motes_token token = token_of(MOTES_TOKEN_INT, at, end);
    token.bits = (uint32_t)value;
    return token;
}

static motes_token read_number(const char *at) {
    const bool is_hex = at[0] == '0' && (at[1] | 32) == 'x' && strspn(at + 2, hex_digits) > 0;
    const size_t whole = is_hex ? 2 + strspn(at + 2, hex_digits) : strspn(at, digits);
    const char *end = at + whole, *exponent = NULL;
    size_t fraction = 0;
    if (!is_hex && *end == '.') {
        fraction = strspn(++end, digits);
        end += fraction;
    }
    const int sign = (*end | 32) == 'e' && (end[1] == '-' || end[1] == '+');
    if ((*end | 32) == 'e' && is_digit(end[1 + sign])) {
        exponent = end + 1;
        end = exponent + sign + strspn(exponent + sign, digits);
    }
    end += (*end | 32) == 'f';
    if (end_of_word(end) != end || end - at > MOTES_MAX_NAME) {
        return fault(at, end_of_word(end), "is not a number");
    }
    return end == at + whole ? read_int(at, end, is_hex)
                             : read_float(at, end, whole, fraction, exponent);
}

static motes_token read_symbol(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        return fault(at, at + 2, "begins a comment that never ends");
    }
    if (!strchr("+-*/%<>=!&|^~?:;,.(){}[]", *at)) {
        const char *end = at + 1;
        while ((*end & 0xc0) == 0x80 && end < at + 4) {
            end++;
        }
        return fault(at, end,
                     *at == '#' ? "has no meaning in a rule: a comment begins with //, a constant "
                                  "is a `const float`, and a colour is a vec3"
                     : *at == '@' ? "has no meaning in a rule, where attributes go by plain names"
                                  : "has no meaning in a rule");
    }
    const bool is_doubled = at[1] == at[0] && strchr("+-<>&|^", *at);
    const char *end = at + 1 + is_doubled;
    const bool may_assign = strchr(is_doubled ? "<>" : "+-*/%<>=!&|^", *at) != NULL;
    return token_of(MOTES_TOKEN_SYMBOL, at, end + (may_assign && *end == '='));
}

motes_token motes_token_from(const char *at) {
    at = skip_spaces(at);
    if (*at == '\0') {
        return token_of(MOTES_TOKEN_END, at, at);
    }
    if (is_letter(*at)) {
        const char *end = end_of_word(at);
        return end - at > MOTES_MAX_NAME ? fault(at, end, "is a name of more than 63 letters")
                                         : token_of(MOTES_TOKEN_NAME, at, end);
    }
    return is_digit(at[0]) || (at[0] == '.' && is_digit(at[1])) ? read_number(at) : read_symbol(at);
}
