/* The live viewer. It steps its world as any other program would, through the public API. */
#ifndef MOTES_VIEW_VIEWER_H
#define MOTES_VIEW_VIEWER_H

#include "view/controls.h"
#include "view/loader.h"
#include "view/window.h"

typedef struct view_options {
    view_source source;
    int width, height;
    bool paused;
    double step_load_ms, draw_load_ms;
    int (*should_stop)(void); /* asked in each frame */
} view_options;

/* Of the frames that were not paused. */
typedef struct view_totals {
    uint64_t frames, frames_held_by_budget;
    uint64_t most_steps; /* in one frame */
} view_totals;

/* Runs until the window is closed, and hands over the scene and world as they then are.
 * Errors: those of a scene at first loading, MEMORY, UNSUPPORTED without SDL2 or a display. */
motes_status view_run(const view_options *options, view_totals *totals, motes_scene **scene,
                      motes_world **world);

#endif
