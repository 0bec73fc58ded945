/* Two sets of benchmark results, matched by name and judged. */
#ifndef MOTES_CLI_COMPARE_COMPARISON_H
#define MOTES_CLI_COMPARE_COMPARISON_H

#include "cli/compare/statistics.h"
#include "io/import/bench_results.h"
#include "io/util/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOTES_OLD,
    MOTES_NEW,
    MOTES_SIDES
};

enum {
    MOTES_LEAST_SAMPLES = 3, /* to judge at all */
    MOTES_AUTO_METRIC = MOTES_METRICS
};

typedef enum motes_verdict {
    MOTES_REGRESSION,
    MOTES_FAILED, /* it reports an error, and did not before */
    MOTES_IMPROVEMENT,
    MOTES_UNCHANGED,
    MOTES_INCONCLUSIVE, /* a change past the threshold is neither shown nor ruled out */
    MOTES_UNJUDGED,     /* too few samples */
    MOTES_MISSING,
    MOTES_ADDED,
    MOTES_VERDICTS
} motes_verdict;

/* One benchmark's rows on one side, as they were read. There may be none. */
typedef struct motes_series {
    const motes_bench_row *rows;
    size_t count;
} motes_series;

/* A figure that is not known is NaN. */
typedef struct motes_change {
    const char *name;
    motes_series series[MOTES_SIDES];
    motes_metric metric;
    bool from_aggregates;
    uint64_t samples[MOTES_SIDES];
    double typical[MOTES_SIDES]; /* values of the metric */
    motes_estimate log_ratio;    /* of new time to old */

    motes_verdict verdict;
    double slowdown, low, high; /* 0.5 is half as long again */
    double confidence;          /* 1 - p, after the correction for the number of benchmarks */
} motes_change;

typedef struct motes_comparison {
    motes_bench_results sides[MOTES_SIDES];
    bool paired;     /* input k of one side was run next to input k of the other */
    uint32_t metric; /* a motes_metric or MOTES_AUTO_METRIC */
    double threshold, confidence;

    motes_change *changes; /* in the old side's order, and then those that were added */
    size_t count;
    size_t tally[MOTES_VERDICTS];
    motes_array warnings; /* of char * */
    motes_arena texts;
} motes_comparison;

/* The first row of that kind, or null. */
const motes_bench_row *motes_series_find(motes_series series, motes_row_kind kind);

/* Whether it was timed, but no row gives that figure. */
bool motes_series_lacks(motes_series series, motes_metric metric);

/* Sets a change's samples, typical values, log_ratio and slowdown by `metric`. Errors: MEMORY. */
motes_status motes_measure_change(const motes_comparison *comparison, motes_metric metric,
                                  motes_change *change);

/* Gives `changes` their names and series. Errors: MEMORY; FORMAT if the sides share none. */
motes_status motes_match(motes_comparison *comparison);

/* Fills in the rest of `changes`, and `tally`. Errors: MEMORY; FORMAT if a side lacks the metric,
 * or has unlike benchmarks under one name. */
motes_status motes_judge(motes_comparison *comparison);

/* Fills `warnings` with whatever makes the verdicts less trustworthy. Errors: MEMORY. */
motes_status motes_gather_warnings(motes_comparison *comparison);

/* Runs two shell commands in turn, and adds what they print to the sides. */
motes_status motes_run_paired(motes_comparison *comparison, const char *const commands[MOTES_SIDES],
                              uint64_t rounds);

/* As a table, as Markdown, or as JSON if the report is. */
void motes_print_comparison(const motes_comparison *comparison, bool markdown);

#endif
