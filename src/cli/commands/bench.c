#include "cli/bench/benchmark.h"
#include "cli/commands/commands.h"
#include "cli/util/process.h"
#include "io/util/common.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_NAME = 4096
};

/* The path from the working folder, so that two checkouts give a scene the same name. */
static const char *relative(const char *path) {
    char folder[MAX_NAME];
    const size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    if (length > 0 && strncmp(path, folder, length) == 0 && path[length] == '/') {
        path += length + 1;
    }
    while (strncmp(path, "./", 2) == 0) {
        path += 1 + strspn(path + 1, "/");
    }
    return path;
}

/* Settings that are left to the machine are not in the name, so two machines can be compared. */
static void choose_name(motes_benchmark *b) {
    const char *path = relative(b->loaded.path), *dot = strrchr(path, '.');
    const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    const motes_world_def *host = &b->loaded.host;
    char isa[24] = "", threads[24] = "";
    if (host->isa != MOTES_ISA_AUTO) {
        (void)snprintf(isa, sizeof isa, "/isa:%s", motes_isa_name((motes_isa)host->isa));
    }
    if (host->threads > 0) {
        (void)snprintf(threads, sizeof threads, "/threads:%" PRIu32, host->threads);
    }
    (void)snprintf(b->name, sizeof b->name, "%.*s/substeps:%" PRIu64 "%s%s", (int)stem, path,
                   b->substeps, isa, threads);
}

static motes_status time_scene(motes_benchmark *b, const char *name) {
    if (name && strlen(name) > MAX_NAME) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--name may have at most %d bytes", MAX_NAME);
    }
    MOTES_TRY(motes_load_scene_file(&b->loaded));
    if (name) {
        (void)snprintf(b->name, sizeof b->name, "%s", name);
    } else {
        choose_name(b);
    }
    motes_catch_interruptions();
    MOTES_TRY(motes_benchmark_measure(b));
    motes_blame_rules(&b->last, b->loaded.world, b->loaded.scene, NULL);
    motes_warn_of_losses(&b->last);
    motes_benchmark_print(b);
    return MOTES_OK;
}

static motes_status bench(int argc, char **argv) {
    motes_benchmark b = {.substeps = 1,
                         .warmup = 60,
                         .repetitions = 5,
                         .min_time = 0.5,
                         .timed[MOTES_PHASE_STEP] = true};
    uint64_t steps = 60;
    const char *name = NULL;
    const motes_option options[] = {
        {"warmup", "STEPS", "Untimed steps to run first (default 60)", 0, 1e9, .count = &b.warmup},
        {"steps", "N", "Steps to time, rounded up to whole calls (default 60)", 1, 1e9,
         .count = &steps},
        {"substeps", "K", "Steps in each timed call (default 1)", 1, 1e6, .count = &b.substeps},
        {"repetitions", "R", "Timings to take (default 5)", 1, MOTES_MAX_REPETITIONS,
         .count = &b.repetitions},
        {"min-time", "SECONDS", "Repeat the steps for this long in each (default 0.5)", 0, 86400,
         .real = &b.min_time},
        {"export", NULL, "Also time filling a vertex buffer after each call",
         .flag = &b.timed[MOTES_PHASE_EXPORT]},
        {"sort", NULL, "Also time filling one sorted from back to front",
         .flag = &b.timed[MOTES_PHASE_SORTED_EXPORT]},
        {"name", "NAME", "The benchmark's name (default: the scene's path and settings)",
         .text = &name},
        MOTES_PROFILE_OPTION(&b.loaded.profile),
        {0},
    };
    MOTES_TRY(motes_parse_scene_options(&b.loaded, &motes_bench_command, argc, argv, options));
    b.calls = (steps + b.substeps - 1) / b.substeps;
    const motes_status status = time_scene(&b, name);
    motes_loaded_scene_release(&b.loaded);
    return status;
}

const motes_command motes_bench_command = {
    "bench", "SCENE", "Time the stepping of a scene",
    "Every repetition times the same steps, from the state that the warm-up left. For an effect\n"
    "that plays once, give --warmup 0. --json gives Google Benchmark's format, one row a\n"
    "repetition, in which items_per_second is particle-steps a second of wall time.\n\n"
    "Example:\n"
    "  motes bench fountain.yaml --warmup 240 --substeps 8 --threads 1 --json\n",
    bench};
