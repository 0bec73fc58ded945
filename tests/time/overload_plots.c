/* Draws the three pictures in docs/time.md: the scheduler on a fake clock, in a 60 Hz game
 * whose steps become too dear for a while. The target update_overload_plots runs it. */
#include "cli/play/plot.h"

#include <math.h>

enum {
    FRAMES = 60,
    OVERLOAD_START = 15,
    OVERLOAD_END = 35
};

static motes_status play(const motes_time_def *time, motes_played_frame *frames) {
    motes_scheduler *scheduler = NULL;
    motes_status status = motes_scheduler_create(time, NULL, &scheduler);
    double frame_time = 1.0 / 60;
    for (int n = 0; n < FRAMES && status == MOTES_OK; n++) {
        frames[n] = (motes_played_frame){frame_time, time->budget, {.size = sizeof(motes_frame)}};
        motes_frame *frame = &frames[n].frame;
        status = motes_scheduler_plan(scheduler, frame_time, 1, frame);
        if (status == MOTES_OK) {
            double step_cost = n >= OVERLOAD_START && n < OVERLOAD_END ? 0.020 : 0.005;
            frame->measured_cost = (double)frame->steps_run * step_cost;
            status = motes_scheduler_report(scheduler, frame->measured_cost);
            frame_time = fmax(1.0 / 60, 0.005 + frame->measured_cost);
        }
    }
    motes_scheduler_destroy(scheduler);
    return status;
}

static int draw(const char *path, uint32_t max_substeps, double budget) {
    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    time.max_frame = 0;
    time.max_substeps = max_substeps;
    time.budget = budget;
    motes_played_frame frames[FRAMES];
    if (play(&time, frames) != MOTES_OK) {
        fprintf(stderr, "%s\n", motes_error_message());
        return 1;
    }
    FILE *svg = fopen(path, "wb");
    if (svg) {
        motes_plot_write(svg, frames, FRAMES);
        int failed = ferror(svg);
        if (fclose(svg) == 0 && !failed) {
            return 0;
        }
    }
    perror(path);
    return 1;
}

int main(void) {
    return draw("overload-no-guard.svg", 0, 0) || draw("overload-cap.svg", 8, 0) ||
           draw("overload-budget.svg", 8, 0.033);
}
