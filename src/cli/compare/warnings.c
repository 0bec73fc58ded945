/* Reasons to doubt a comparison: unlike machines, unlike work, and too little data. */
#include "cli/compare/comparison.h"

#include <json-c/json.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_WARNINGS = 100,
    ADVISED_SAMPLES = 5 /* the fewest from which an outlier is dropped */
};

static const char *const side_names[MOTES_SIDES] = {"old", "new"};

static motes_status warn(motes_comparison *c, const char *format, ...) MOTES_PRINTF(2, 3);

/* Says nothing twice. */
static motes_status warn(motes_comparison *c, const char *format, ...) {
    char text[640];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *said = c->warnings.count < MAX_WARNINGS ? text : "further warnings are left out";
    for (size_t i = 0; i < c->warnings.count; i++) {
        if (strcmp(((char **)c->warnings.items)[i], said) == 0) {
            return MOTES_OK;
        }
    }
    const char *kept = motes_arena_copy(&c->texts, said, strlen(said));
    return kept ? motes_array_append(&c->warnings, &kept, sizeof kept)
                : MOTES_FAIL_MEMORY("a warning");
}

/* `motes bench` of release 0.1.0 timed as many steps as fitted, from no fixed state. */
static bool steps_on(const json_object *context) {
    return *motes_bench_text(context, "motes_version") && *motes_bench_text(context, "warmup") &&
           !*motes_bench_text(context, "steps");
}

static motes_status compare_contexts(motes_comparison *c, const char *name, const json_object *old,
                                     const json_object *new) {
    static const struct {
        const char *key, *subject;
        bool is_work;     /* of this benchmark, and not of the machine or build */
        double tolerance; /* a clock rate is a reading, which wanders */
    } facts[] = {{"cpu", "CPU", false, 0},
                 {"num_cpus", "number of CPUs", false, 0},
                 {"mhz_per_cpu", "CPU's MHz", false, 0.1},
                 {"caches", "CPU's cache layout", false, 0},
                 {"host_name", "host", false, 0},
                 {"isa", "ISA", false, 0},
                 {"motes_isa", "ISA", false, 0},
                 {"threads", "number of threads", false, 0},
                 {"compiler", "compiler", false, 0},
                 {"library_build_type", "build type", false, 0},
                 {"hash", "state hash", true, 0},
                 {"final_hash", "state hash after the timed steps", true, 0},
                 {"steps", "number of timed steps", true, 0},
                 {"particles", "number of particles", true, 0}};
    for (size_t i = 0; i < MOTES_COUNT_OF(facts); i++) {
        const char *key = facts[i].key;
        json_object *a = json_object_object_get(old, key), *b = json_object_object_get(new, key);
        const double x = motes_bench_number(old, key), y = motes_bench_number(new, key);
        if (!a || !b || json_object_equal(a, b) || fabs(x - y) <= facts[i].tolerance * x) {
            continue;
        }
        const char *before = motes_bench_text(old, key), *after = motes_bench_text(new, key);
        if (facts[i].is_work) {
            MOTES_TRY(warn(c, "%.200s: the %s differs (%.80s, then %.80s), so the work does too",
                           name, facts[i].subject, before, after));
        } else if (!json_object_is_type(a, json_type_array)) {
            MOTES_TRY(
                warn(c, "the %s differs: %.80s, then %.80s", facts[i].subject, before, after));
        } else {
            MOTES_TRY(warn(c, "the %s differs", facts[i].subject));
        }
    }
    if (steps_on(old) || steps_on(new)) {
        return warn(c,
                    "%.200s: motes 0.1.0 steps on while it times, so the work differs and the "
                    "verdict is void unless the scene is steady after its --warmup",
                    name);
    }
    return MOTES_OK;
}

static motes_status check_settings(motes_comparison *c) {
    const json_object *old_context = NULL, *new_context = NULL;
    for (const motes_change *change = c->changes; change < c->changes + c->count; change++) {
        if (change->verdict == MOTES_MISSING || change->verdict == MOTES_ADDED) {
            continue;
        }
        const motes_bench_row *old = change->series[MOTES_OLD].rows;
        const motes_bench_row *new = change->series[MOTES_NEW].rows;
        if (old->context != old_context || new->context != new_context) {
            old_context = old->context;
            new_context = new->context;
            MOTES_TRY(compare_contexts(c, change->name, old_context, new_context));
        }
        if (strcmp(old->name, new->name) != 0) {
            MOTES_TRY(warn(c, "%.200s is compared with the old %.200s", new->name, old->name));
        }
        if (islessgreater(old->threads, new->threads)) {
            MOTES_TRY(
                warn(c, "the number of threads differs: %g, then %g", old->threads, new->threads));
        }
    }
    return MOTES_OK;
}

static motes_status check_rows(motes_comparison *c, const motes_change *change, int side) {
    const motes_series series = change->series[side];
    const motes_bench_row *failed = motes_series_find(series, MOTES_ROW_FAILED);
    const motes_bench_row *stopped = failed ? failed : motes_series_find(series, MOTES_ROW_SKIPPED);
    if (stopped) {
        MOTES_TRY(warn(c, "%.200s %s in the %s results: %.300s", change->name,
                       failed ? "failed" : "was skipped", side_names[side], stopped->message));
    }
    if (motes_series_lacks(series, change->metric)) {
        return warn(c, "%.200s gives no %s in the %s results", change->name,
                    motes_metric_names[change->metric], side_names[side]);
    }
    size_t unusable = 0;
    for (const motes_bench_row *row = series.rows; row < series.rows + series.count; row++) {
        unusable += (row->kind == MOTES_ROW_REPETITION || row->kind == MOTES_ROW_MEAN) &&
                    !(row->values[change->metric] > 0);
    }
    return unusable == 0
               ? MOTES_OK
               : warn(c, "%.200s: left out %zu of the %s rows, whose %s is not a positive number",
                      change->name, unusable, side_names[side], motes_metric_names[change->metric]);
}

typedef enum doubt {
    TOO_FEW,
    FEW,
    AGGREGATES,
    NOISY,
    GONE
} doubt;

static bool applies(const motes_comparison *c, const motes_change *change, doubt which) {
    const bool judged = !isnan(change->confidence);
    switch (which) {
    case TOO_FEW:
        return change->verdict == MOTES_UNJUDGED &&
               !motes_series_lacks(change->series[MOTES_OLD], change->metric) &&
               !motes_series_lacks(change->series[MOTES_NEW], change->metric);
    case FEW:
        return judged && (change->samples[MOTES_OLD] < ADVISED_SAMPLES ||
                          change->samples[MOTES_NEW] < ADVISED_SAMPLES);
    case AGGREGATES:
        return judged && change->from_aggregates;
    case NOISY:
        return change->verdict == MOTES_INCONCLUSIVE && change->slowdown > c->threshold;
    case GONE:
        break;
    }
    return change->verdict == MOTES_MISSING;
}

static motes_status check_doubt(motes_comparison *c, doubt which) {
    static const char *const texts[] = {
        [TOO_FEW] = "too few repetitions to judge; 3 are needed, and 12 are advised",
        [FEW] = "too few repetitions to withstand an outlier; 12 are advised",
        [AGGREGATES] = "there are only aggregates, in which one outlier can hide a regression",
        [NOISY] = "looks slower, but is too noisy to be sure; take more samples",
        [GONE] = "missing from the new results"};
    const char *first = NULL;
    size_t count = 0;
    for (const motes_change *change = c->changes; change < c->changes + c->count; change++) {
        if (applies(c, change, which) && count++ == 0) {
            first = change->name;
        }
    }
    if (count > 1) {
        return warn(c, "%.200s and %zu more: %s", first, count - 1, texts[which]);
    }
    return first ? warn(c, "%.200s: %s", first, texts[which]) : MOTES_OK;
}

motes_status motes_gather_warnings(motes_comparison *c) {
    for (doubt which = 0; which <= GONE; which++) {
        MOTES_TRY(check_doubt(c, which));
    }
    MOTES_TRY(check_settings(c));
    for (size_t i = 0; i < c->count; i++) {
        MOTES_TRY(check_rows(c, &c->changes[i], MOTES_OLD));
        MOTES_TRY(check_rows(c, &c->changes[i], MOTES_NEW));
    }
    return MOTES_OK;
}
