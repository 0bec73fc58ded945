/* Results in Google Benchmark's JSON format, which `motes bench` writes too. */
#ifndef MOTES_IO_IMPORT_BENCH_RESULTS_H
#define MOTES_IO_IMPORT_BENCH_RESULTS_H

#include "io/util/arena.h"
#include "io/util/array.h"
#include "io/util/input.h"

struct json_object;

enum {
    MOTES_MAX_RESULTS_MIB = 64
};

typedef enum motes_metric {
    MOTES_REAL_TIME,
    MOTES_CPU_TIME,
    MOTES_ITEMS_PER_SECOND,
    MOTES_BYTES_PER_SECOND,
    MOTES_METRICS
} motes_metric;

extern const char *const motes_metric_names[MOTES_METRICS];

static inline bool motes_metric_is_rate(motes_metric metric) {
    return metric >= MOTES_ITEMS_PER_SECOND;
}

typedef enum motes_row_kind {
    MOTES_ROW_REPETITION,
    MOTES_ROW_MEAN,
    MOTES_ROW_MEDIAN,
    MOTES_ROW_STDDEV,
    MOTES_ROW_FAILED,
    MOTES_ROW_SKIPPED
} motes_row_kind;

typedef struct motes_bench_row {
    const char *name;                  /* the benchmark's, without an aggregate's suffix */
    const char *message;               /* why it failed or was skipped */
    const struct json_object *context; /* of its document; may be null */
    motes_row_kind kind;
    uint32_t input;               /* how many were added before the one that it is from */
    size_t order;                 /* its place among all the rows, as read */
    double repetitions;           /* behind an aggregate; NaN if that is not given */
    double values[MOTES_METRICS]; /* times are in seconds; NaN if absent or not finite */
    double threads;               /* NaN if that is not given */
    double family, instance;      /* its place in its program's list, or 0 */
} motes_bench_row;

/* Zero it to begin, and release it also after a failure. */
typedef struct motes_bench_results {
    motes_array documents; /* of json_object *, which own the rows' texts */
    motes_array rows;  /* of motes_bench_row; other aggregates and complexity fits are left out */
    motes_arena names; /* of benchmarks that had to be numbered */
    uint32_t inputs;
} motes_bench_results;

/* A member of a JSON object as text, or empty if there is no such member or object. */
const char *motes_bench_text(const struct json_object *object, const char *key);

/* The same as a number, or NaN if it is not a finite one. */
double motes_bench_number(const struct json_object *object, const char *key);

/* Adds the rows of one or more documents in a row, of at most MOTES_MAX_RESULTS_MIB in all.
 * Benchmarks of one document that share a name get " (1 of 2)" and so on after it.
 * `source` is for messages. Errors: FORMAT, MEMORY. */
motes_status motes_bench_results_parse(motes_bench_results *results, const char *source,
                                       const motes_bytes *bytes);

/* The same from a file. Errors: also NOT_FOUND, IO. */
motes_status motes_bench_results_read(motes_bench_results *results, const char *path);

void motes_bench_results_release(motes_bench_results *results);

#endif
