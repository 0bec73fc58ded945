#include "io/bench_results.h"

#include "io/json_tree.h"
#include "io/number.h"

#include <math.h>

const char *const motes_metric_names[MOTES_METRICS] = {"real_time", "cpu_time", "items_per_second",
                                                       "bytes_per_second"};

/* A user's counter may repeat one of the row's own keys. Those come first, and so are found. */
static const char *text_of(const motes_node *map, const char *key) {
    const motes_node *node = motes_node_find(map, key);
    return node ? node->text : "";
}

static bool says(const motes_node *map, const char *key, const char *text) {
    return strcmp(text_of(map, key), text) == 0;
}

static double number_of(const motes_node *map, const char *key) {
    double value;
    return motes_parse_real(text_of(map, key), &value) ? value : (double)NAN;
}

static motes_status read_values(const motes_node *node, motes_bench_row *row) {
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"", 1e9}, {"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
    for (size_t u = 0; u < MOTES_COUNT_OF(units); u++) {
        if (says(node, "time_unit", units[u].name)) {
            for (motes_metric m = 0; m < MOTES_METRICS; m++) {
                row->values[m] = number_of(node, motes_metric_names[m]) /
                                 (motes_metric_is_rate(m) ? 1 : units[u].per_second);
            }
            return MOTES_OK;
        }
    }
    return MOTES_FAIL_AT(motes_node_find(node, "time_unit")->place,
                         "time_unit must be ns, us, ms or s");
}

/* Returns false for an aggregate that is of no use. Old releases have no run_type, and mark an
 * aggregate only by the end of its name. `stem` gets the length of the rest. */
static bool classify(const motes_node *node, motes_row_kind *kind, size_t *stem) {
    static const struct {
        const char *name;
        motes_row_kind kind;
    } aggregates[] = {
        {"mean", MOTES_ROW_MEAN}, {"median", MOTES_ROW_MEDIAN}, {"stddev", MOTES_ROW_STDDEV}};
    const char *name = text_of(node, "name"), *suffix = strrchr(name, '_');
    *stem = strlen(name);
    *kind = says(node, "error_occurred", "true") ? MOTES_ROW_FAILED
            : says(node, "skipped", "true")      ? MOTES_ROW_SKIPPED
                                                 : MOTES_ROW_REPETITION;
    if (*kind != MOTES_ROW_REPETITION || says(node, "run_type", "iteration")) {
        return true;
    }
    for (size_t i = 0; i < MOTES_COUNT_OF(aggregates); i++) {
        const bool by_suffix = suffix && strcmp(suffix + 1, aggregates[i].name) == 0;
        if (motes_node_find(node, "aggregate_name")
                ? says(node, "aggregate_name", aggregates[i].name)
                : by_suffix) {
            *kind = aggregates[i].kind;
            *stem = by_suffix ? (size_t)(suffix - name) : *stem;
            return true;
        }
    }
    return !says(node, "run_type", "aggregate") && !motes_node_find(node, "big_o") &&
           !(suffix && strcmp(suffix, "_RMS") == 0);
}

/* `row` has what the rows of its document share. */
static motes_status add_row(motes_bench_results *results, const motes_node *node,
                            motes_bench_row row) {
    if (says(node, "name", "")) {
        return MOTES_FAIL_AT(node->place, "each item of \"benchmarks\" needs a \"name\"");
    }
    size_t stem;
    if (!classify(node, &row.kind, &stem)) {
        return MOTES_OK;
    }
    row.name = says(node, "run_name", "")
                   ? motes_arena_copy(&results->arena, text_of(node, "name"), stem)
                   : text_of(node, "run_name");
    if (!row.name) {
        return MOTES_FAIL_MEMORY("a benchmark's name");
    }
    row.message = text_of(node, row.kind == MOTES_ROW_FAILED ? "error_message" : "skip_message");
    row.threads = text_of(node, "threads");
    row.order = results->rows.count;
    row.repetitions = number_of(node, "repetitions");
    /* It is 0 in some releases, when the count came from the command line. */
    if (!(row.repetitions >= 1) && says(node, "run_type", "aggregate")) {
        row.repetitions = number_of(node, "iterations");
    }
    row.has_wall_rates |= strstr(row.name, "/real_time") || strstr(row.name, "/manual_time");
    MOTES_TRY(read_values(node, &row));
    return motes_array_append(&results->rows, &row, sizeof row);
}

static motes_status add_document(motes_bench_results *results, const motes_node *document) {
    const motes_node *rows = motes_node_find(document, "benchmarks");
    if (!rows || rows->kind != MOTES_NODE_LIST) {
        return MOTES_FAIL_AT(document->place, "there is no \"benchmarks\" list, %s",
                             motes_node_find(document, "error")
                                 ? "only the \"error\" of a run that failed"
                                 : "so this is not from Google Benchmark or 'motes bench --json'");
    }
    motes_bench_row shared = {.context = motes_node_find(document, "context"),
                              .input = results->inputs};
    if (shared.context && shared.context->count > MOTES_MAX_CONTEXT_KEYS) {
        return MOTES_FAIL_AT(shared.context->place, "the context is over the limit of %d keys",
                             MOTES_MAX_CONTEXT_KEYS);
    }
    shared.has_wall_rates = says(shared.context, "executable", "motes");
    for (const motes_node *row = rows->first; row; row = row->next) {
        MOTES_TRY(add_row(results, row, shared));
    }
    return MOTES_OK;
}

motes_status motes_bench_results_parse(motes_bench_results *results, const char *source,
                                       const motes_bytes *bytes) {
    motes_bytes text;
    MOTES_TRY(motes_decode_text(source, bytes, &text));
    motes_node *documents;
    const motes_status status = motes_json_parse(&results->arena, source, text.data, &documents);
    free(text.data);
    MOTES_TRY(status);
    const size_t before = results->rows.count;
    for (const motes_node *document = documents->first; document; document = document->next) {
        MOTES_TRY(add_document(results, document));
    }
    results->inputs++;
    return results->rows.count > before
               ? MOTES_OK
               : MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: it holds no benchmarks", source);
}

motes_status motes_bench_results_read(motes_bench_results *results, const char *path) {
    motes_bytes bytes;
    MOTES_TRY(motes_read_file(path, MOTES_MAX_RESULTS_MIB, &bytes));
    const motes_status status = motes_bench_results_parse(results, path, &bytes);
    free(bytes.data);
    return status;
}

void motes_bench_results_release(motes_bench_results *results) {
    motes_arena_release(&results->arena);
    free(results->rows.items);
    *results = (motes_bench_results){0};
}
