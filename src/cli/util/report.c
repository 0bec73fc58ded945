#include "cli/util/report.h"
#include "io/util/json.h"
#include "io/util/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 8,
    MESSAGE_SIZE = 8192
};

static struct {
    bool json;
    bool begun;
    bool has_entry; /* in the innermost bracket */
    int depth;
    char brackets[MAX_DEPTH];
} report;

void motes_report_use_json(void) {
    report.json = true;
}

bool motes_report_is_json(void) {
    return report.json;
}

static void begin_entry(const char *key) {
    if (report.json && report.depth > 0) {
        (void)printf("%s\n%*s", report.has_entry ? "," : "", 2 * report.depth, "");
        if (key) {
            motes_json_string(stdout, key);
            (void)fputs(": ", stdout);
        }
    } else if (key) {
        (void)fputs(report.has_entry ? "\n" : "", stdout);
        motes_print_text(stdout, key);
        (void)fputs(": ", stdout);
    } else if (report.has_entry) {
        (void)fputs(", ", stdout);
    }
    report.begun = report.has_entry = true;
}

void motes_report_open(const char *key, char bracket) {
    begin_entry(key);
    if (report.json) {
        (void)putchar(bracket);
    }
    report.brackets[report.depth++] = bracket;
    report.has_entry = false;
}

void motes_report_close(void) {
    char bracket = report.brackets[--report.depth] == '{' ? '}' : ']';
    if (report.json) {
        (void)printf("%s%*s%c", report.has_entry ? "\n" : "",
                     report.has_entry ? 2 * report.depth : 0, "", bracket);
    }
    if (report.depth == 0) {
        (void)putchar('\n');
    }
    report.has_entry = true;
}

void motes_report_text(const char *key, const char *value) {
    begin_entry(key);
    if (report.json) {
        motes_json_string(stdout, value);
    } else {
        motes_print_text(stdout, value);
    }
}

void motes_report_count(const char *key, uint64_t value) {
    begin_entry(key);
    (void)printf("%" PRIu64, value);
}

void motes_report_real(const char *key, double value) {
    begin_entry(key);
    if (isfinite(value)) {
        (void)printf("%.*g", report.json ? 15 : 6, value);
    } else {
        (void)fputs("null", stdout);
    }
}

void motes_report_exact(const char *key, double value) {
    char text[32] = "null";
    for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    begin_entry(key);
    (void)fputs(text, stdout);
}

void motes_report_flag(const char *key, bool value) {
    begin_entry(key);
    (void)fputs(value ? "true" : "false", stdout);
}

void motes_report_hash(const char *key, uint64_t value) {
    char digits[17];
    (void)snprintf(digits, sizeof digits, "%016" PRIx64, value);
    motes_report_text(key, digits);
}

/* In one write, so that the lines of several ranks or jobs do not mix. */
static void say(const char *label, const char *text, const char *quote) {
    char line[4 * MESSAGE_SIZE + 32] = "";
    FILE *draft = fmemopen(line, sizeof line - 1, "w");
    FILE *to = draft ? draft : stderr;
    (void)fputs(label, to);
    motes_print_text(to, text);
    (void)fprintf(to, "%s\n", quote);
    if (draft) {
        (void)fclose(draft);
        (void)fputs(line, stderr);
    }
}

void motes_warn(const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say("motes: warning: ", text, "");
}

void motes_report_failure(const char *message, int exit_code) {
    char cause[MESSAGE_SIZE];
    const size_t length = strcspn(message, "\n");
    (void)snprintf(cause, sizeof cause, "%.*s", (int)length, message);
    say("motes: ", cause, message + length);
    if (report.json && !report.begun) {
        motes_report_open(NULL, '{');
        motes_report_text("error", message);
        motes_report_count("exit_status", (uint64_t)exit_code);
        motes_report_close();
    }
}
