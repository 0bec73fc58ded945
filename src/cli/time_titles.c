#include "cli/time_titles.h"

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

int motes_split_cells(char *line, char separator, char *cells[MOTES_MAX_CELLS]) {
    int count = 0;
    for (bool more = true; more && count < MOTES_MAX_CELLS;) {
        char *cell = line + strspn(line, " \""), *end = line;
        for (bool quoted = false; *end && (quoted || *end != separator); end++) {
            quoted ^= *end == '"';
        }
        more = *end != '\0';
        line = end + more;
        while (end > cell && strchr(" \"", end[-1])) {
            end--;
        }
        *end = '\0';
        cells[count++] = cell < end ? cell : end;
    }
    return count;
}

/* How surely the title is that of frame times. PresentMon has several intervals between frames. */
static int likeness(const char *title) {
    if (strcasecmp(title, "msBetweenPresents") == 0) {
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

bool motes_find_time_columns(const char *line, motes_time_columns *columns) {
    char copy[LONGEST_TITLES], *cells[MOTES_MAX_CELLS];
    (void)snprintf(copy, sizeof copy, "%s", line);
    const char *separator = strchr(line, '\t') ? "\t" : strchr(line, ';') ? ";" : ",";
    *columns = (motes_time_columns){*separator, -1, -1, -1, 0};
    const int count = motes_split_cells(copy, *separator, cells);
    int best = 0, filled = 0;
    bool is_tied = false;
    double tool_unit = 0;
    for (int i = 0; i < count; i++) {
        const int score = likeness(cells[i]);
        is_tied = score > best ? false : is_tied || score == best;
        columns->time = score > best ? i : columns->time;
        best = score > best ? score : best;
        filled += cells[i][0] != '\0';
        columns->fps = strcasecmp(cells[i], "fps") == 0 ? i : columns->fps;
        columns->process = strcasecmp(cells[i], "ProcessID") == 0 ? i : columns->process;
        tool_unit = strcmp(cells[i], "steps_due") == 0 ? 1 : tool_unit; /* our own trace */
    }
    if (filled < 2 || best == 0 || is_tied) {
        return false;
    }
    const double named = motes_unit_in_title(cells[columns->time]);
    columns->per_second = named > 0 ? named : columns->process >= 0 ? 1e3 : tool_unit;
    return true;
}
