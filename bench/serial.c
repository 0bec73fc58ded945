/* Finds how much of a scene's step is serial, on any number of cores. Prints the
 * medians of the steps as JSON.
 *
 * The world is told that it has many threads, and its `parallel_for` hook runs and times their
 * tasks one after another. Whatever time passes outside the hook is serial. */
#include "require.h"

#include <motes/io/scene.h>

#include <math.h>
#include <time.h>

enum {
    FIXED_ARGUMENTS = 4,
    CORES = 64,
    MOST_STEPS = 1000,
    EVENTS_AT_ONCE = 1024
};

typedef struct tally {
    double shared; /* seconds in tasks */
    double ideal;  /* that those would take on CORES cores, if a fork-join cost nothing */
    double fork_joins;
} tally;

static double now(void) {
    struct timespec time = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Each task goes to the core that is free first. */
static void run_tasks(void *user, motes_task *task, void *context, uint32_t count) {
    tally *sums = user;
    double free_at[CORES] = {0}, last = 0;
    const double began = now();
    for (uint32_t index = 0; index < count; index++) {
        double *core = free_at;
        for (int other = 1; other < CORES; other++) {
            core = free_at[other] < *core ? &free_at[other] : core;
        }
        const double started = now();
        task(context, index);
        *core += now() - started;
        last = fmax(last, *core);
    }
    sums->shared += now() - began;
    sums->ideal += last;
    sums->fork_joins++;
}

/* Returns the step's seconds. The events are taken, as a host would, so that none is lost. */
static double step(motes_world *world) {
    static motes_event events[EVENTS_AT_ONCE];
    const double started = now();
    require(motes_world_step(world, 1));
    const double seconds = now() - started;
    for (uint64_t count = EVENTS_AT_ONCE; count == EVENTS_AT_ONCE;) {
        require(motes_events_take(world, events, sizeof *events, EVENTS_AT_ONCE, &count, NULL));
    }
    return seconds;
}

static int in_order(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, in_order);
    return values[count / 2];
}

int main(int argc, char **argv) {
    if (argc < FIXED_ARGUMENTS) {
        (void)fputs("Arguments: SCENE WARMUP STEPS [KEY=VALUE...]\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t warmup = strtoul(argv[2], NULL, 10), steps = strtoul(argv[3], NULL, 10);
    if (steps < 1 || steps > MOST_STEPS) {
        (void)fprintf(stderr, "STEPS must be from 1 to %d\n", MOST_STEPS);
        return EXIT_FAILURE;
    }
    tally sums = {0, 0, 0};
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    host.threads = CORES;
    host.parallel_for = (motes_parallel_for){run_tasks, &sums};
    motes_scene *scene = NULL;
    motes_world *world = NULL;
    require(motes_scene_load(argv[1], (const char *const *)argv + FIXED_ARGUMENTS,
                             (size_t)(argc - FIXED_ARGUMENTS), &scene));
    require(motes_scene_create_world(scene, &host, &world));
    for (size_t n = 0; n < warmup; n++) {
        step(world);
    }
    static double seconds[MOST_STEPS], shares[MOST_STEPS], fork_joins[MOST_STEPS],
        gains[MOST_STEPS];
    for (size_t n = 0; n < steps; n++) {
        sums = (tally){0, 0, 0};
        seconds[n] = step(world);
        shares[n] = 1 - sums.shared / seconds[n];
        fork_joins[n] = sums.fork_joins;
        gains[n] = seconds[n] / (seconds[n] - sums.shared + sums.ideal);
    }
    motes_world_destroy(world);
    motes_scene_destroy(scene);
    return printf("{\"step_seconds\": %.6g, \"serial_share\": %.4f, \"fork_joins\": %.0f, "
                  "\"most_on_64_cores\": %.1f}\n",
                  median(seconds, steps), median(shares, steps), median(fork_joins, steps),
                  median(gains, steps)) < 0;
}
