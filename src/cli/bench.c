#include "cli/cpu_name.h"
#include "cli/process.h"
#include "cli/report.h"
#include "cli/stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_REPETITIONS = 1000,
    NAME_SIZE = 320
};

typedef struct repetition {
    uint64_t calls;
    double wall_time, cpu_time; /* s, of all its calls */
    double particle_steps;
} repetition;

typedef struct benchmark {
    motes_stage stage;
    uint64_t substeps, warmup, repetition_count;
    double min_time;
    /* After the warm-up. Later states depend on how many calls this machine had time for. */
    motes_summary warm;
    motes_profile profile;
    char name[NAME_SIZE];
    repetition repetitions[MAX_REPETITIONS];
} benchmark;

static motes_status measure(const benchmark *b, repetition *result) {
    motes_world *world = b->stage.world;
    uint64_t before = motes_stats_of(world).particles;
    double cpu_started = motes_cpu_clock();
    do {
        MOTES_TRY(motes_check_interruption());
        MOTES_TRY(motes_stage_reserve(&b->stage, (double)b->substeps));
        double started = motes_wall_clock();
        MOTES_TRY(motes_world_step(world, b->substeps));
        result->wall_time += motes_wall_clock() - started;
        uint64_t after = motes_stats_of(world).particles;
        result->particle_steps += 0.5 * (double)(before + after) * (double)b->substeps;
        result->calls++;
        before = after;
    } while (result->wall_time < b->min_time);
    result->cpu_time = motes_cpu_clock() - cpu_started;
    return MOTES_OK;
}

static void report_context(const benchmark *b) {
    char date[40] = "";
    time_t now = time(NULL);
    struct tm utc;
    if (gmtime_r(&now, &utc)) {
        (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00", &utc);
    }
    char host[256] = "";
    (void)gethostname(host, sizeof host - 1);
    double load[3];
    int load_count = getloadavg(load, 3);

    motes_report_open("context", '{');
    motes_report_text("date", date);
    motes_report_text("host_name", host);
    motes_report_text("executable", "motes");
    char cpu[256];
    if (motes_cpu_name(cpu, sizeof cpu)) {
        motes_report_text("cpu", cpu);
    }
    motes_report_count("num_cpus", (uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
    motes_report_open("load_avg", '[');
    for (int i = 0; i < load_count; i++) {
        motes_report_real(NULL, load[i]);
    }
    motes_report_close();
#ifdef NDEBUG
    motes_report_text("library_build_type", "release");
#else
    motes_report_text("library_build_type", "debug");
#endif
    motes_report_text("motes_version", motes_version());
    motes_report_text("compiler", MOTES_COMPILER);
    motes_report_text("scene", b->stage.path);
    motes_report_text("isa", motes_isa_name((motes_isa)b->warm.stats.isa));
    motes_report_count("threads", b->warm.stats.threads);
    motes_report_count("substeps", b->substeps);
    motes_report_count("warmup", b->warmup);
    motes_report_count("particles", b->warm.stats.particles);
    motes_report_hash("hash", b->warm.hash);
    motes_report_close();
}

static void report_repetition(const benchmark *b, uint64_t index) {
    const repetition *r = &b->repetitions[index];
    motes_report_open(NULL, '{');
    motes_report_text("name", b->name);
    motes_report_count("family_index", 0);
    motes_report_count("per_family_instance_index", 0);
    motes_report_text("run_name", b->name);
    motes_report_text("run_type", "iteration");
    motes_report_count("repetitions", b->repetition_count);
    motes_report_count("repetition_index", index);
    motes_report_count("threads", b->warm.stats.threads);
    motes_report_count("iterations", r->calls);
    motes_report_real("real_time", 1e9 * r->wall_time / (double)r->calls);
    motes_report_real("cpu_time", 1e9 * r->cpu_time / (double)r->calls);
    motes_report_text("time_unit", "ns");
    motes_report_real("items_per_second", r->particle_steps / r->wall_time);
    motes_report_close();
}

static void report_json(const benchmark *b) {
    motes_report_open(NULL, '{');
    report_context(b);
    motes_report_open("benchmarks", '[');
    for (uint64_t i = 0; i < b->repetition_count; i++) {
        report_repetition(b, i);
    }
    motes_report_close();
    motes_report_profile(&b->profile);
    motes_report_close();
}

static void print_table(const benchmark *b) {
    (void)printf("%s\n%" PRIu64 " particles and hash %016" PRIx64 " after %" PRIu64
                 " steps; isa %s, threads %" PRIu64 "\n\n%10s %12s %12s %22s\n",
                 b->name, b->warm.stats.particles, b->warm.hash, b->warmup,
                 motes_isa_name((motes_isa)b->warm.stats.isa), b->warm.stats.threads, "calls",
                 "wall ms/call", "CPU ms/call", "M particle-steps/s");
    for (const repetition *r = b->repetitions; r < b->repetitions + b->repetition_count; r++) {
        (void)printf("%10" PRIu64 " %12.4f %12.4f %22.1f\n", r->calls,
                     1e3 * r->wall_time / (double)r->calls, 1e3 * r->cpu_time / (double)r->calls,
                     1e-6 * r->particle_steps / r->wall_time);
    }
}

/* The scene's folder is left out, so that results from two checkouts have the same name. */
static void choose_name(benchmark *b) {
    const char *slash = strrchr(b->stage.path, '/');
    const char *file = slash ? slash + 1 : b->stage.path;
    const char *dot = strrchr(file, '.');
    (void)snprintf(b->name, sizeof b->name, "%.*s/substeps:%" PRIu64,
                   (int)(dot ? (size_t)(dot - file) : strlen(file)), file, b->substeps);
}

static motes_status time_scene(benchmark *b) {
    MOTES_TRY(motes_stage_load(&b->stage));
    MOTES_TRY(motes_stage_create_world(&b->stage));
    motes_catch_interruptions();
    for (uint64_t left = b->warmup; left > 0;) {
        MOTES_TRY(motes_stage_step_some(&b->stage, &left));
    }
    b->warm = motes_summarize(b->stage.world);
    MOTES_TRY(motes_world_set_profiling(b->stage.world, b->stage.profile)); /* drops the warm-up */
    for (uint64_t i = 0; i < b->repetition_count; i++) {
        MOTES_TRY(measure(b, &b->repetitions[i]));
    }
    motes_warn_of_losses(motes_stats_of(b->stage.world));
    if (motes_stats_of(b->stage.world).particles == 0) {
        motes_warn("no particles were left at the end, so the timings mean little");
    }
    choose_name(b);
    b->profile = motes_profile_of(b->stage.world);
    if (motes_report_is_json()) {
        report_json(b);
    } else {
        print_table(b);
        motes_print_profile(&b->profile);
    }
    return MOTES_OK;
}

static motes_status bench(int argc, char **argv) {
    benchmark b = {.substeps = 1, .warmup = 60, .repetition_count = 5, .min_time = 0.5};
    const motes_option options[] = {
        {"substeps", "K", "Steps in each timed call (default 1)", 1, 1e6, .count = &b.substeps},
        {"warmup", "STEPS", "Untimed steps to run first (default 60)", 0, 1e9, .count = &b.warmup},
        {"repetitions", "R", "Timings to take (default 5)", 1, MAX_REPETITIONS,
         .count = &b.repetition_count},
        {"min-time", "SECONDS", "Least time for each repetition (default 0.5)", 0, 86400,
         .real = &b.min_time},
        MOTES_PROFILE_OPTION(&b.stage.profile),
        {0},
    };
    MOTES_TRY(motes_stage_parse(&b.stage, &motes_bench_command, argc, argv, options));
    motes_status status = time_scene(&b);
    motes_stage_release(&b.stage);
    return status;
}

const motes_command motes_bench_command = {
    "bench", "SCENE", "Time the stepping of a scene",
    "--json gives Google Benchmark's format, one row a repetition. items_per_second is\n"
    "particle-steps a second of wall time. The hash is of the state after the warm-up, which\n"
    "should last until the number of particles is steady.\n\n"
    "Example:\n"
    "  motes bench fountain.yaml --warmup 240 --substeps 8 --threads 1 --json\n",
    bench};
