/* Plays a scene as a game with hitches would, and counts the frames that keep to the budget plus
 * one step. Prints JSON.
 *
 * What one step costs comes from a second world, which takes the same steps one at a time. Nothing
 * sleeps: a frame's length is worked out from what the one before it cost. */
#include "require.h"

#include <motes/io/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FIXED_ARGUMENTS = 4,
    FRAMES_A_HITCH = 37
};

static const double DISPLAY = 1.0 / 60, DRAWING = 0.005, HITCH = 0.25;

static uint64_t read_clock(void *clock) {
    struct timespec now = {0, 0};
    (void)clock_gettime(*(const clockid_t *)clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static double dearest_step(motes_world *twin, uint64_t steps, clockid_t clock) {
    double dearest = 0;
    for (; steps > 0; steps--) {
        uint64_t started = read_clock(&clock);
        require(motes_world_step(twin, 1));
        dearest = fmax(dearest, 1e-9 * (double)(read_clock(&clock) - started));
    }
    return dearest;
}

static void play(motes_world *world, motes_frame *frames, size_t count) {
    double frame_time = DISPLAY;
    for (size_t n = 0; n < count; n++) {
        frames[n].size = sizeof *frames;
        require(
            motes_world_advance(world, (n + 1) % FRAMES_A_HITCH ? frame_time : HITCH, frames + n));
        frame_time = fmax(DISPLAY, DRAWING + frames[n].measured_cost);
    }
}

static int report(motes_world *twin, const motes_frame *frames, size_t count, clockid_t clock) {
    motes_time_def time = {.size = sizeof time};
    require(motes_world_get_time(twin, &time));
    const double budget = time.budget == MOTES_BUDGET_AUTO ? MOTES_MAX_AUTO_BUDGET : time.budget;
    size_t within = 0, held = 0;
    double worst = 0, run = 0, due = 0;
    for (const motes_frame *frame = frames; frame < frames + count; frame++) {
        double step = dearest_step(twin, frame->steps_run, clock);
        double allowed = budget + (frame->steps_run == 1 ? frame->measured_cost : step);
        within += frame->measured_cost <= allowed;
        held += (frame->guards & MOTES_GUARD_BUDGET) != 0;
        worst = fmax(worst, frame->measured_cost / allowed);
        run += (double)frame->steps_run;
        due += (double)frame->steps_due;
    }
    return printf("{\"frames\": %zu, \"within\": %zu, \"held_by_budget\": %zu, \"worst\": %.3f, "
                  "\"steps_run\": %.0f, \"steps_due\": %.0f}\n",
                  count, within, held, worst, run, due) < 0;
}

int main(int argc, char **argv) {
    const size_t count = argc < FIXED_ARGUMENTS ? 0 : strtoul(argv[2], NULL, 10);
    if (count == 0 || (strcmp(argv[3], "wall") != 0 && strcmp(argv[3], "cpu") != 0)) {
        (void)fputs("Arguments: SCENE FRAMES wall|cpu [KEY=VALUE...]\n", stderr);
        return EXIT_FAILURE;
    }
    clockid_t clock = strcmp(argv[3], "cpu") == 0 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    host.threads = 1;
    host.timer = (motes_timer){read_clock, &clock};
    motes_scene *scene = NULL;
    motes_world *world = NULL;
    require(motes_scene_load(argv[1], (const char *const *)argv + FIXED_ARGUMENTS,
                             (size_t)(argc - FIXED_ARGUMENTS), &scene));
    motes_frame *frames = calloc(count, sizeof *frames);
    if (!frames) {
        perror("frames");
        return EXIT_FAILURE;
    }
    require(motes_scene_create_world(scene, &host, &world));
    play(world, frames, count);
    motes_world_destroy(world);

    require(motes_scene_create_world(scene, &host, &world));
    const int failed = report(world, frames, count, clock);
    motes_world_destroy(world);
    motes_scene_destroy(scene);
    free(frames);
    return failed;
}
