#include "cli/commands/commands.h"
#include "cli/loaded_scene.h"
#include "cli/util/process.h"
#include "cli/util/report.h"
#include "view/viewer.h"

#include <stdlib.h>

static motes_status parse_size(const char *text, view_options *options) {
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < VIEW_MIN_WIDTH || height < VIEW_MIN_HEIGHT || width > VIEW_MAX_SIZE ||
        height > VIEW_MAX_SIZE) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--size must be from %dx%d to %dx%d, not '%s'",
                          VIEW_MIN_WIDTH, VIEW_MIN_HEIGHT, VIEW_MAX_SIZE, VIEW_MAX_SIZE, text);
    }
    options->width = (int)width;
    options->height = (int)height;
    return MOTES_OK;
}

static motes_status view(int argc, char **argv) {
    motes_loaded_scene loaded = {0};
    view_options options = {.should_stop = motes_interruption};
    const char *size = "1280x720";
    const motes_option own[] = {
        {"size", "WxH", "Of the window (default 1280x720)", .text = &size},
        {"paused", NULL, "Start paused", .flag = &options.paused},
        {"load-ms", "MS", "Pretend drawing time in each frame (default 0)", 0, VIEW_MAX_LOAD_MS,
         .real = &options.draw_load_ms},
        {"step-load-ms", "MS", "Pretend work in each step (default 0)", 0, VIEW_MAX_LOAD_MS,
         .real = &options.step_load_ms},
        {0},
    };
    MOTES_TRY(motes_parse_scene_options(&loaded, &motes_view_command, argc, argv, own));
    MOTES_TRY(parse_size(size, &options));
    if (loaded.host.threads != 1 && motes_has_openmp()) {
        motes_let_idle_workers_sleep();
    }
    options.source =
        (view_source){loaded.path, loaded.overrides.items, loaded.overrides.count, &loaded.host};
    motes_catch_interruptions();
    view_totals totals;
    MOTES_TRY(view_run(&options, &totals, &loaded.scene, &loaded.world));

    motes_summary summary = motes_summarize(loaded.world);
    motes_blame_rules(&summary, loaded.world, loaded.scene, NULL);
    motes_loaded_scene_release(&loaded);
    motes_warn_of_losses(&summary);
    motes_report_open(NULL, '{');
    motes_report_count("frames", totals.frames);
    motes_report_count("frames_held_by_budget", totals.frames_held_by_budget);
    motes_report_count("most_steps_in_a_frame", totals.most_steps);
    motes_report_summary(&summary);
    motes_report_close();
    return MOTES_OK;
}

const motes_command motes_view_command = {
    "view", "SCENE", "Watch a scene live in a window",
    "It loads the scene again whenever the file is saved. The window lists the keys.\n\n"
    "Example:\n"
    "  motes view fountain.yaml --set time.budget_ms=6 --step-load-ms 2\n",
    view};
