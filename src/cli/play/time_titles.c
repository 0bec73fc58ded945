#include "cli/play/time_titles.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_TITLES = 8192
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool motes_has_word(const char *text, const char *const *words) {
    while (*text) {
        size_t length = 0;
        while (isalpha((unsigned char)text[length]) &&
               !(length > 0 && islower((unsigned char)text[length - 1]) &&
                 isupper((unsigned char)text[length]))) {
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

double motes_unit_in_title(const char *title) {
    if (motes_has_word(title, WORDS("ms", "msec", "millis", "millisecond", "milliseconds"))) {
        return 1e3;
    }
    /* The micro sign, and the Greek letter. */
    if (motes_has_word(title, WORDS("us", "usec", "micros", "microseconds")) ||
        strstr(title, "\xC2\xB5s") || strstr(title, "\xCE\xBCs")) {
        return 1e6;
    }
    if (motes_has_word(title, WORDS("ns", "nsec", "nanos", "nanoseconds"))) {
        return 1e9;
    }
    const bool has_symbol = motes_has_word(title, WORDS("s")) && !strstr(title, "'s");
    return has_symbol || motes_has_word(title, WORDS("sec", "secs", "seconds")) ? 1 : 0;
}

motes_status motes_split_line(char *line, char separator, motes_row *row) {
    MOTES_TRY(motes_split_row(line, separator, row));
    for (size_t i = 0; i < row->cells.count; i++) {
        const motes_cell cell = motes_row_cell(row, i);
        line[(size_t)(cell.text - line) + cell.length] = '\0';
    }
    return MOTES_OK;
}

/* `name` is in lower case, with nothing between its words. */
static bool is_named(const char *title, const char *name) {
    for (; *title; title++) {
        if (!strchr(" _-", *title) && tolower((unsigned char)*title) != *name++) {
            return false;
        }
    }
    return *name == '\0';
}

/* How surely the title is that of frame times. PresentMon has several intervals between frames. */
static int title_score(const char *title) {
    if (is_named(title, "msbetweenpresents")) {
        return 3;
    }
    if (motes_has_word(title, WORDS("frametime", "frametimes", "dt", "deltatime")) ||
        (motes_has_word(title, WORDS("frame", "delta")) &&
         motes_has_word(title, WORDS("time", "times", "duration", "ms")))) {
        return 2;
    }
    /* A bare "Time (ms)" is more often a timestamp. */
    return motes_has_word(title, WORDS("delta", "duration")) || strcasecmp(title, "ms") == 0;
}

motes_status motes_find_time_columns(const char *line, motes_row *row,
                                     motes_time_columns *columns) {
    char copy[LONGEST_TITLES];
    (void)snprintf(copy, sizeof copy, "%.*s", (int)strcspn(line, "\n"), line);
    const char *separator = strchr(copy, '\t') ? "\t" : strchr(copy, ';') ? ";" : ",";
    *columns = (motes_time_columns){*separator, -1, -1, -1, 0};
    MOTES_TRY(motes_split_line(copy, *separator, row));
    int best = 0, filled = 0;
    bool is_tied = false;
    double tool_unit = 0;
    for (int i = 0; i < (int)row->cells.count; i++) {
        const char *title = motes_row_cell(row, (size_t)i).text;
        const int score = title_score(title);
        is_tied = score > best ? false : is_tied || score == best;
        columns->time = score > best ? i : columns->time;
        best = score > best ? score : best;
        filled += title[0] != '\0';
        columns->fps = strcasecmp(title, "fps") == 0 ? i : columns->fps;
        columns->process = is_named(title, "processid") ? i : columns->process;
        tool_unit = is_named(title, "stepsdue") ? 1 : tool_unit; /* our own trace */
    }
    if (filled < 2 || best == 0 || is_tied) {
        columns->time = -1;
        return MOTES_OK;
    }
    const double named = motes_unit_in_title(motes_row_cell(row, (size_t)columns->time).text);
    columns->per_second = named > 0 ? named : columns->process >= 0 ? 1e3 : tool_unit;
    return MOTES_OK;
}
