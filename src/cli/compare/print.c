/* A comparison as a table, as Markdown and as JSON. */
#include "cli/compare/comparison.h"
#include "cli/util/report.h"
#include "io/util/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    OLD,
    NEW,
    SAMPLES,
    TIME,
    INTERVAL,
    CONFIDENCE,
    COLUMNS,
    CELL_SIZE = 48,
    WIDEST_NAME = 100 /* a longer one is printed whole, and pushes its row out of line */
};

typedef struct cells {
    char at[COLUMNS][CELL_SIZE];
} cells;

static const cells headings = {{"old", "new", "samples", "time", "interval", "confidence"}};

static const char *const verdict_names[MOTES_VERDICTS] = {
    "regression",   "failed",   "improvement", "unchanged",
    "inconclusive", "unjudged", "missing",     "added"};

static void format_value(char *cell, double value, motes_metric metric) {
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T"};
    static const char *const units[MOTES_METRICS] = {"s", "s", "/s", "B/s"};
    size_t prefix = 0;
    for (value *= 1e9; value >= 999.95 && prefix + 1 < MOTES_COUNT_OF(prefixes); prefix++) {
        value /= 1000;
    }
    (void)snprintf(cell, CELL_SIZE, "%#.4g %s%s", value, prefixes[prefix], units[metric]);
}

static void format_percent(char *cell, size_t size, double fraction) {
    (void)snprintf(cell, size, fraction < 1000 ? "%+.1f%%" : "%+.0e%%", 100 * fraction);
}

static cells cells_of(const motes_change *change) {
    cells row = {{"-", "-", "-", "-", "-", "-"}};
    for (int s = 0; s < MOTES_SIDES; s++) {
        if (!isnan(change->typical[s])) {
            format_value(row.at[OLD + s], change->typical[s], change->metric);
        }
    }
    (void)snprintf(row.at[SAMPLES], CELL_SIZE, "%" PRIu64 "+%" PRIu64, change->samples[MOTES_OLD],
                   change->samples[MOTES_NEW]);
    if (!isnan(change->slowdown)) {
        format_percent(row.at[TIME], CELL_SIZE, change->slowdown);
    }
    if (!isnan(change->confidence)) {
        char low[16], high[16];
        format_percent(low, sizeof low, change->low);
        format_percent(high, sizeof high, change->high);
        (void)snprintf(row.at[INTERVAL], CELL_SIZE, "%s to %s", low, high);
        (void)snprintf(row.at[CONFIDENCE], CELL_SIZE, "%s%.1f%%",
                       change->confidence > 0.999 ? ">" : "", fmin(100 * change->confidence, 99.9));
    }
    return row;
}

/* Text from a file must not steer a terminal, or be read as markup. */
static void print_text(FILE *to, const char *text, bool markdown) {
    while (*text) {
        const size_t length = motes_utf8_length(text);
        if (length == 0 || motes_control_code(text) != 0) {
            (void)fputc(' ', to);
        } else {
            (void)fputs(markdown && strchr("\\`*_[]<>|&~$#", *text) ? "\\" : "", to);
            (void)fwrite(text, 1, length, to);
        }
        text += length ? length : 1;
    }
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text && width < WIDEST_NAME; text++) {
        width += (*text & 0xC0) != 0x80;
    }
    return width;
}

static int wider(int width, const char *text) {
    return width_of(text) > width ? width_of(text) : width;
}

typedef struct layout {
    bool markdown;
    int name_width, widths[COLUMNS];
} layout;

static void print_row(const layout *l, const char *name, const cells *row, const char *verdict,
                      bool is_bad) {
    const char *gap = l->markdown ? " | " : "  ", *stress = l->markdown && is_bad ? "**" : "";
    (void)fputs(l->markdown ? "| " : "", stdout);
    print_text(stdout, name, l->markdown);
    (void)printf("%*s", l->markdown ? 0 : l->name_width - width_of(name), "");
    for (size_t k = 0; k < COLUMNS; k++) {
        (void)printf("%s%*s", gap, l->widths[k], row->at[k]);
    }
    (void)printf("%s%s%s%s%s\n", gap, stress, verdict, stress, l->markdown ? " |" : "");
}

static void print_table(const motes_comparison *c, bool markdown) {
    layout l = {.markdown = markdown};
    for (size_t i = 0; i <= c->count && !markdown; i++) {
        const cells row = i < c->count ? cells_of(&c->changes[i]) : headings;
        l.name_width = wider(l.name_width, i < c->count ? c->changes[i].name : "benchmark");
        for (size_t k = 0; k < COLUMNS; k++) {
            l.widths[k] = wider(l.widths[k], row.at[k]);
        }
    }
    print_row(&l, "benchmark", &headings, "verdict", false);
    (void)fputs(markdown ? "|---|--:|--:|--:|--:|--:|--:|---|\n" : "", stdout);
    for (const motes_change *change = c->changes; change < c->changes + c->count; change++) {
        const cells row = cells_of(change);
        print_row(&l, change->name, &row, verdict_names[change->verdict],
                  change->verdict == MOTES_REGRESSION || change->verdict == MOTES_FAILED);
    }
    (void)printf("\nAt %g%% confidence and a threshold of %g%%", 100 * c->confidence,
                 100 * c->threshold);
    const char *gap = ":";
    for (size_t v = 0; v < MOTES_VERDICTS; v++) {
        if (c->tally[v] > 0) {
            (void)printf("%s %s %zu", gap, verdict_names[v], c->tally[v]);
            gap = ",";
        }
    }
    (void)puts(".");
}

static void report_change(const motes_change *change) {
    motes_report_open(NULL, '{');
    motes_report_text("name", change->name);
    motes_report_text("verdict", verdict_names[change->verdict]);
    motes_report_text("metric", motes_metric_names[change->metric]);
    motes_report_real("old", change->typical[MOTES_OLD]);
    motes_report_real("new", change->typical[MOTES_NEW]);
    motes_report_count("old_samples", change->samples[MOTES_OLD]);
    motes_report_count("new_samples", change->samples[MOTES_NEW]);
    motes_report_real("change", change->slowdown);
    motes_report_real("change_low", change->low);
    motes_report_real("change_high", change->high);
    motes_report_real("confidence", change->confidence);
    motes_report_close();
}

static void report_json(const motes_comparison *c) {
    motes_report_open(NULL, '{');
    motes_report_real("threshold", c->threshold);
    motes_report_real("confidence", c->confidence);
    motes_report_flag("paired", c->paired);
    motes_report_open("counts", '{');
    for (size_t v = 0; v < MOTES_VERDICTS; v++) {
        motes_report_count(verdict_names[v], c->tally[v]);
    }
    motes_report_close();
    motes_report_open("benchmarks", '[');
    for (size_t i = 0; i < c->count; i++) {
        report_change(&c->changes[i]);
    }
    motes_report_close();
    motes_report_open("warnings", '[');
    for (size_t i = 0; i < c->warnings.count; i++) {
        motes_report_text(NULL, ((char **)c->warnings.items)[i]);
    }
    motes_report_close();
    motes_report_close();
}

void motes_print_comparison(const motes_comparison *c, bool markdown) {
    char *const *warnings = c->warnings.items;
    if (motes_report_is_json()) {
        report_json(c);
    } else {
        print_table(c, markdown);
    }
    for (size_t i = 0; i < c->warnings.count && markdown; i++) {
        (void)fputs(i == 0 ? "\n- Warning: " : "- Warning: ", stdout);
        print_text(stdout, warnings[i], true);
        (void)putchar('\n');
    }
    (void)fflush(stdout); /* so that a log has the warnings after the table */
    for (size_t i = 0; i < c->warnings.count; i++) {
        (void)fputs("motes: warning: ", stderr);
        print_text(stderr, warnings[i], false);
        (void)fputc('\n', stderr);
    }
}
