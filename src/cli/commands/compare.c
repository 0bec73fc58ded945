#include "cli/commands/commands.h"
#include "cli/compare/comparison.h"
#include "cli/util/options.h"
#include "cli/util/report.h"

enum {
    DEFAULT_ROUNDS = 12
};

typedef struct request {
    const char *operands[MOTES_SIDES];
    const char *metric;
    double threshold, confidence; /* per cent */
    uint64_t rounds;
    bool paired, markdown, strict;
} request;

static motes_status choose_metric(const char *name, uint32_t *metric) {
    for (*metric = 0; *metric < MOTES_METRICS; ++*metric) {
        if (strcmp(name, motes_metric_names[*metric]) == 0) {
            return MOTES_OK;
        }
    }
    return strcmp(name, "auto") == 0
               ? MOTES_OK
               : MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                            "--metric must be auto, real_time, cpu_time, items_per_second or "
                            "bytes_per_second, not '%s'",
                            name);
}

static motes_status conclude(const motes_comparison *c, bool strict) {
    const size_t *tally = c->tally;
    const size_t worse = tally[MOTES_REGRESSION] + tally[MOTES_FAILED];
    const size_t unknown = tally[MOTES_INCONCLUSIVE] + tally[MOTES_UNJUDGED] + tally[MOTES_MISSING];
    if (worse > 0) {
        return MOTES_FAIL(MOTES_ERROR_STATE, "%zu of %zu benchmarks regressed%s", worse, c->count,
                          tally[MOTES_FAILED] > 0 ? " or failed" : "");
    }
    if (strict && unknown > 0) {
        return MOTES_FAIL(MOTES_ERROR_STATE,
                          "%zu of %zu benchmarks are inconclusive, unjudged or missing", unknown,
                          c->count);
    }
    return MOTES_OK;
}

static motes_status execute(const request *r, motes_comparison *c) {
    MOTES_TRY(choose_metric(r->metric, &c->metric));
    if (r->paired) {
        MOTES_TRY(motes_run_paired(c, r->operands, r->rounds ? r->rounds : DEFAULT_ROUNDS));
    }
    for (int s = 0; s < MOTES_SIDES && !r->paired; s++) {
        MOTES_TRY(motes_bench_results_read(&c->sides[s], r->operands[s]));
    }
    MOTES_TRY(motes_match(c));
    MOTES_TRY(motes_judge(c));
    MOTES_TRY(motes_gather_warnings(c));
    motes_print_comparison(c, r->markdown);
    return conclude(c, r->strict);
}

static motes_status compare(int argc, char **argv) {
    request r = {.metric = "auto", .threshold = 5, .confidence = 95};
    const motes_option options[] = {
        {"threshold", "PERCENT", "The least slowdown that counts (default 5)", 0, 1e4,
         .real = &r.threshold},
        {"confidence", "PERCENT", "How sure to be, of all benchmarks together (default 95)", 50,
         99.9999, .real = &r.confidence},
        {"metric", "NAME", "auto, real_time, cpu_time, items_per_second or bytes_per_second",
         .text = &r.metric,
         .suggestions = "auto real_time cpu_time items_per_second bytes_per_second"},
        {"strict", NULL, "Also fail if a benchmark is inconclusive, unjudged or missing",
         .flag = &r.strict},
        {"paired", NULL, "OLD and NEW are shell commands: run them in turn", .flag = &r.paired},
        {"rounds", "N", "How many times to run each (default 12)", MOTES_LEAST_SAMPLES, 1000,
         .count = &r.rounds},
        {"markdown", NULL, "Print the result as Markdown", .flag = &r.markdown},
        {0},
    };
    MOTES_TRY(motes_parse_options(&motes_compare_command, argc, argv, options, NULL, r.operands));
    if (r.rounds && !r.paired) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--rounds needs --paired");
    }
    if (r.markdown && motes_report_is_json()) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "choose one of --markdown and --json");
    }
    motes_comparison c = {
        .paired = r.paired, .threshold = r.threshold / 100, .confidence = r.confidence / 100};
    const motes_status status = execute(&r, &c);
    motes_bench_results_release(&c.sides[MOTES_OLD]);
    motes_bench_results_release(&c.sides[MOTES_NEW]);
    motes_arena_release(&c.texts);
    free(c.changes);
    free(c.warnings.items);
    return status;
}

const motes_command motes_compare_command = {
    "compare", "OLD NEW", "Judge two benchmark results, and fail on a regression",
    "OLD and NEW are JSON from 'motes bench --json' or any Google Benchmark program, best with 12\n"
    "repetitions or more. The exit status is 1 if a benchmark is surely slower, by more than the\n"
    "threshold, or has begun to fail.\n\n"
    "Examples:\n"
    "  motes compare old.json new.json\n"
    "  motes compare --paired 'old/suite --benchmark_format=json' \\\n"
    "                         'new/suite --benchmark_format=json'\n",
    compare};
