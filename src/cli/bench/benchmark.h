/* One scene's timings. Every run takes the same steps from the state that the warm-up left. */
#ifndef MOTES_CLI_BENCH_BENCHMARK_H
#define MOTES_CLI_BENCH_BENCHMARK_H

#include "cli/loaded_scene.h"

enum {
    MOTES_MAX_REPETITIONS = 1000,
    MOTES_BENCH_NAME_SIZE = 4200 /* a path and the settings after it */
};

/* What is timed, each in a row of its own. An export follows each call that steps. */
typedef enum motes_phase {
    MOTES_PHASE_STEP,
    MOTES_PHASE_EXPORT,
    MOTES_PHASE_SORTED_EXPORT,
    MOTES_PHASES
} motes_phase;

/* Totals over a repetition's calls. */
typedef struct motes_timing {
    uint64_t calls;
    double wall_time, cpu_time; /* s */
    double items;               /* particle-steps, or vertices */
} motes_timing;

typedef struct motes_benchmark {
    motes_loaded_scene loaded;
    char name[MOTES_BENCH_NAME_SIZE];
    uint64_t warmup, substeps, repetitions;
    uint64_t calls; /* in a run, of `substeps` steps each */
    double min_time;
    bool timed[MOTES_PHASES];

    motes_summary first, last; /* before and after a run */
    uint64_t particle_steps;   /* in a run */
    motes_profile profile;
    motes_timing timings[MOTES_PHASES][MOTES_MAX_REPETITIONS];
} motes_benchmark;

/* Makes the loaded scene's world, and fills in the results.
 * Errors: those of stepping, and ARGUMENT if no particle takes part. */
motes_status motes_benchmark_measure(motes_benchmark *benchmark);

/* As a table, or in Google Benchmark's format if the report is JSON. */
void motes_benchmark_print(const motes_benchmark *benchmark);

#endif
