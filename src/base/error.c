#include "base/error.h"

#include "base/thread_local.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef motes_error_set

enum {
    MESSAGE_SIZE = 1024,
    NUMBER_SIZE = 32,
    QUOTE_REACH = 72, /* bytes on either side of the caret */
    QUOTE_SIZE = 3 * QUOTE_REACH + 32
};

static MOTES_THREAD_LOCAL char latest_message[MESSAGE_SIZE];
static MOTES_THREAD_LOCAL const char *latest_field;
static MOTES_THREAD_LOCAL size_t latest_offset;

const char *motes_status_name(motes_status status) {
    static const char *const names[] = {
        "ok",          "invalid argument", "out of memory",  "not found",  "capacity exceeded",
        "unsupported", "not allowed now",  "malformed data", "I/O failure"};
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

const char *motes_error_message(void) {
    return latest_message;
}

const char *motes_error_field(void) {
    return latest_field ? latest_field : "";
}

/* A message quotes names and paths, and hosts print it, so it spells out control characters. */
static void keep_message(const unsigned char *at) {
    size_t used = 0;
    for (; *at && used + sizeof "\\u0080" <= MESSAGE_SIZE; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
            used += (size_t)snprintf(latest_message + used, MESSAGE_SIZE - used, "\\u%04x", *++at);
        } else if (*at < ' ' || *at == 0x7F) {
            used += (size_t)snprintf(latest_message + used, MESSAGE_SIZE - used, "\\x%02x", *at);
        } else {
            latest_message[used++] = (char)*at;
        }
    }
    latest_message[used] = '\0';
}

static void append_quote(const char *quote) {
    const size_t room = MESSAGE_SIZE - 1 - strlen(quote), used = strcspn(latest_message, "\n");
    memcpy(latest_message + (used < room ? used : room), quote, strlen(quote) + 1);
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

void motes_error_quote(const char *text, size_t offset) {
    if (!text || offset > strlen(text)) {
        return;
    }
    const char *const at = text + offset, *first = at, *end = at + strcspn(at, "\r\n");
    while (first > text && at - first < QUOTE_REACH && !strchr("\r\n", first[-1])) {
        first--;
    }
    for (end = end - at < QUOTE_REACH ? end : at + QUOTE_REACH;
         end > at && continues_character(*end);) {
        end--;
    }
    while (first < at && continues_character(*first)) {
        first++;
    }
    char quote[QUOTE_SIZE] = "\n    ";
    size_t used = strlen(quote);
    int column = 0;
    for (const char *c = first; c < end; c++) {
        const bool is_c1 = *c == '\xc2' && (unsigned char)c[1] < 0xa0;
        column += c < at && !continues_character(*c);
        quote[used++] = (char)(is_c1 || (unsigned char)*c < ' ' || *c == 0x7f ? ' ' : *c);
        c += is_c1 && c + 1 < end;
    }
    (void)snprintf(quote + used, sizeof quote - used, "\n    %*s^", column, "");
    append_quote(quote);
    latest_offset = offset;
}

size_t motes_error_offset(void) {
    return strchr(latest_message, '\n') ? latest_offset : SIZE_MAX;
}

/* If the new text holds the old message's quote, this moves that into `quote`. */
static void lift_quote(char *text, char quote[QUOTE_SIZE]) {
    const char *old = strchr(latest_message, '\n');
    char *found = old ? strstr(text, old) : NULL;
    if (found) {
        memcpy(quote, old, strlen(old) + 1);
        memmove(found, found + strlen(old), strlen(found + strlen(old)) + 1);
    }
}

motes_status motes_error_set(motes_status status, const char *format, ...) {
    char text[MESSAGE_SIZE] = ""; /* a copy, because an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    if (format) {
        (void)vsnprintf(text, sizeof text, format, arguments);
    }
    va_end(arguments);
    char quote[QUOTE_SIZE] = "";
    lift_quote(text, quote);
    keep_message((const unsigned char *)text);
    append_quote(quote);
    latest_field = NULL;
    return status;
}

motes_status motes_refuse(const char *owner, const char *field, const char *format, ...) {
    char text[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    motes_error_set(MOTES_ERROR_ARGUMENT, "%s: %s %s", owner, field, text);
    latest_field = field;
    return MOTES_ERROR_ARGUMENT;
}

/* Prints a number in the fewest digits that read back the same: as a float, if it is one and
 * `exactly` is false. */
static void spell(double value, bool exactly, char text[NUMBER_SIZE]) {
    const bool is_float = !exactly && fabs(value) < FLT_MAX && (double)(float)value == value;
    for (int digits = 6; digits <= 17; digits++) {
        (void)snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
        if ((is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) == value) {
            return;
        }
    }
}

motes_status motes_check_range(const char *owner, const char *field, double value, double min,
                               double max) {
    if (value >= min && value <= max) {
        return MOTES_OK;
    }
    char low[NUMBER_SIZE], high[NUMBER_SIZE], given[NUMBER_SIZE];
    spell(min, false, low);
    spell(max, false, high);
    spell(value, false, given);
    if (strcmp(given, low) == 0 || strcmp(given, high) == 0) {
        spell(min, true, low);
        spell(max, true, high);
        spell(value, true, given);
    }
    return motes_refuse(owner, field, "must be between %s and %s, not %s", low, high, given);
}

motes_status motes_check_name(const char *owner, const char *name) {
    size_t length = 0;
    for (; length < MOTES_NAME_SIZE && name[length]; length++) {
        const char c = name[length];
        const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
        if (!is_letter && !(length > 0 && c >= '0' && c <= '9')) {
            break;
        }
    }
    if (length > 0 && length < MOTES_NAME_SIZE && name[length] == '\0') {
        return MOTES_OK;
    }
    return motes_refuse(
        owner, "name",
        "must be 1 to 31 ASCII letters, digits or underscores, and not begin with a "
        "digit, unlike '%.32s'",
        name);
}
