#include "cli/frame_times.h"
#include "cli/report.h"
#include "io/input.h"
#include "io/node.h"
#include "io/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_MIB = 256
};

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

static bool has_word(const char *text, const char *const *words) {
    while (*text) {
        size_t length = 0;
        while (isalpha((unsigned char)text[length])) {
            length++;
        }
        for (const char *const *word = words; *word; word++) {
            if (strlen(*word) == length && strncasecmp(text, *word, length) == 0) {
                return true;
            }
        }
        text += length ? length : 1;
    }
    return false;
}

static bool is_title(const char *text) {
    static const char *const not_numbers[] = {"nan", "inf", "infinity", "na", "null", NULL};
    bool has_minus_sign = strncmp(text, "\xE2\x88\x92", 3) == 0;
    return !strchr("0123456789+-.,#", text[0]) && strcasecmp(text, "n/a") != 0 && !has_minus_sign &&
           !has_word(text, not_numbers);
}

static motes_status skip_title(motes_place place, const char *title) {
    static const char *const milliseconds[] = {"ms", "msec", "millis", "milliseconds", NULL};
    if (has_word(title, milliseconds)) {
        return MOTES_FAIL_AT(
            place, "the title '%.60s' says milliseconds, but frame times must be in seconds",
            title);
    }
    if (place.line > 1 || strpbrk(title, ".,0123456789")) { /* it could be a damaged first time */
        motes_warn("%s:%u: skipped '%.60s' as a title", place.source, (unsigned)place.line, title);
    }
    return MOTES_OK;
}

/* 0,016 and 1,6E-02 can only be numbers. 1,250 might be two columns or a thousand, unless an
 * earlier line has shown that this file uses decimal commas. */
static motes_status parse_time(motes_place place, char *text, bool *has_commas, double *seconds) {
    char *comma = strchr(text, ',');
    if (comma) {
        bool is_clear = strncmp(text, "0,0", 3) == 0 || strpbrk(comma, "eE") ||
                        (strncmp(text, "0,", 2) == 0 && strlen(text) > 4);
        *comma = '.';
        bool is_number = motes_parse_real(text, seconds);
        *comma = ',';
        *has_commas |= is_clear;
        if (!is_number || !*has_commas) {
            return MOTES_FAIL_AT(place,
                                 "the comma in '%.60s' is unclear: write one time a line, in "
                                 "seconds, with a decimal point",
                                 text);
        }
    } else if (!motes_parse_real(text, seconds)) {
        return MOTES_FAIL_AT(place, "a line must be one finite number of seconds, not '%.60s'",
                             text);
    }
    if (*seconds < 0) {
        return MOTES_FAIL_AT(place, "a frame time cannot be negative, as '%.60s' is", text);
    }
    return MOTES_OK;
}

static motes_status parse_lines(const char *path, char *rest, motes_frame_times *times) {
    bool has_commas = false;
    for (motes_place place = {path, 1}; rest; place.line++) {
        char *text = trim(strsep(&rest, "\n"));
        if (text[0] == '\0') {
            continue;
        }
        if (times->count == 0 && is_title(text)) {
            MOTES_TRY(skip_title(place, text));
        } else {
            MOTES_TRY(parse_time(place, text, &has_commas, &times->seconds[times->count++]));
        }
    }
    if (times->count == 0) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: no frame times found (seconds, one a line)",
                          path);
    }
    return MOTES_OK;
}

motes_status motes_frame_times_read(const char *path, motes_frame_times *times) {
    motes_bytes text;
    MOTES_TRY(motes_read_text(path, MAX_FILE_MIB, &text));
    size_t lines = 1;
    for (size_t i = 0; i < text.size; i++) {
        lines += text.data[i] == '\n';
    }
    *times = (motes_frame_times){malloc(lines * sizeof(double)), 0};
    motes_status status =
        times->seconds ? parse_lines(path, text.data, times) : MOTES_FAIL_MEMORY(path);
    free(text.data);
    return status;
}
