/* Gives each benchmark its verdict. */
#include "cli/compare/comparison.h"

#include <math.h>

/* MOTES_INCONCLUSIVE means that it is for the test to say. */
static motes_verdict preliminary_verdict(const motes_change *change) {
    const motes_series old = change->series[MOTES_OLD], new = change->series[MOTES_NEW];
    if (old.count == 0 || new.count == 0) {
        return old.count == 0 ? MOTES_ADDED : MOTES_MISSING;
    }
    if (motes_series_find(new, MOTES_ROW_FAILED) && !motes_series_find(old, MOTES_ROW_FAILED)) {
        return MOTES_FAILED;
    }
    const bool enough = change->samples[MOTES_OLD] >= MOTES_LEAST_SAMPLES &&
                        change->samples[MOTES_NEW] >= MOTES_LEAST_SAMPLES;
    return enough && isfinite(change->log_ratio.variance) ? MOTES_INCONCLUSIVE : MOTES_UNJUDGED;
}

/* The tests share the risk equally (Bonferroni), so that it is the chance of any false alarm in the
 * whole comparison, and an interval leaves out 0 exactly when the change is significant. */
static void test(const motes_comparison *c, size_t tests, motes_change *change) {
    const motes_estimate ratio = change->log_ratio;
    const double margin = motes_margin(ratio, (1 - c->confidence) / (double)tests);
    const double limit = log1p(c->threshold);
    change->low = expm1(ratio.value - margin);
    change->high = expm1(ratio.value + margin);
    change->confidence = fmax(1 - motes_p_value(ratio) * (double)tests, 0);
    const bool significant = change->confidence > c->confidence;
    if (significant && fabs(ratio.value) > limit) {
        change->verdict = ratio.value > 0 ? MOTES_REGRESSION : MOTES_IMPROVEMENT;
    } else if (ratio.value + margin <= limit && ratio.value >= -limit) {
        change->verdict = MOTES_UNCHANGED;
    }
}

/* A fall in the rate of work is a regression too, unless the wall time fell because more threads
 * shared the work: Google Benchmark's rates are often by CPU time. */
static motes_status test_rate(const motes_comparison *c, size_t tests, motes_change *change) {
    motes_change by_rate = *change;
    MOTES_TRY(motes_measure_change(c, MOTES_CPU_TIME, &by_rate));
    if (change->verdict == MOTES_REGRESSION ||
        (change->verdict == MOTES_IMPROVEMENT && by_rate.slowdown > c->threshold)) {
        return MOTES_OK;
    }
    for (motes_metric rate = MOTES_ITEMS_PER_SECOND; rate < MOTES_METRICS; rate++) {
        MOTES_TRY(motes_measure_change(c, rate, &by_rate));
        by_rate.verdict = preliminary_verdict(&by_rate);
        if (by_rate.verdict == MOTES_INCONCLUSIVE) {
            test(c, tests, &by_rate);
        }
        if (by_rate.verdict == MOTES_REGRESSION) {
            *change = by_rate;
            break;
        }
    }
    return MOTES_OK;
}

/* Pooled timings of unlike work are so spread out that they hide any change. */
static motes_status check_alike(motes_series series, const char *side) {
    static const char *const keys[] = {"isa",   "threads", "substeps",  "warmup",
                                       "steps", "hash",    "final_hash"};
    for (size_t i = 1; i < series.count; i++) {
        const struct json_object *a = series.rows[i - 1].context, *b = series.rows[i].context;
        if (a == b || strcmp(motes_bench_text(a, "executable"), "motes") != 0) {
            continue;
        }
        for (size_t k = 0; k < MOTES_COUNT_OF(keys); k++) {
            if (strcmp(motes_bench_text(a, keys[k]), motes_bench_text(b, keys[k])) != 0) {
                return MOTES_FAIL(MOTES_ERROR_FORMAT,
                                  "the %s results have two benchmarks named '%.200s', which differ "
                                  "in \"%s\"; give each its own with 'motes bench --name'",
                                  side, series.rows->name, keys[k]);
            }
        }
    }
    return MOTES_OK;
}

/* Otherwise nothing would be judged, and the gate would pass whatever had happened. */
static motes_status check_metric(const motes_array *rows, motes_metric metric, const char *side) {
    if (!motes_series_lacks((motes_series){rows->items, rows->count}, metric)) {
        return MOTES_OK;
    }
    return MOTES_FAIL(MOTES_ERROR_FORMAT,
                      "no benchmark in the %s results gives %s; choose another --metric", side,
                      motes_metric_names[metric]);
}

motes_status motes_judge(motes_comparison *c) {
    const bool automatic = c->metric == MOTES_AUTO_METRIC;
    const motes_metric metric = automatic ? MOTES_REAL_TIME : (motes_metric)c->metric;
    MOTES_TRY(check_metric(&c->sides[MOTES_OLD].rows, metric, "old"));
    MOTES_TRY(check_metric(&c->sides[MOTES_NEW].rows, metric, "new"));
    size_t tests = 0;
    for (motes_change *change = c->changes; change < c->changes + c->count; change++) {
        MOTES_TRY(check_alike(change->series[MOTES_OLD], "old"));
        MOTES_TRY(check_alike(change->series[MOTES_NEW], "new"));
        MOTES_TRY(motes_measure_change(c, metric, change));
        change->low = change->high = change->confidence = NAN;
        change->verdict = preliminary_verdict(change);
        tests += change->verdict == MOTES_INCONCLUSIVE;
    }
    for (motes_change *change = c->changes; change < c->changes + c->count; change++) {
        if (change->verdict == MOTES_INCONCLUSIVE) {
            test(c, tests, change);
            MOTES_TRY(automatic ? test_rate(c, tests, change) : MOTES_OK);
        }
        c->tally[change->verdict]++;
    }
    return MOTES_OK;
}
