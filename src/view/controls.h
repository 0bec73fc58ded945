/* What the keys set. */
#ifndef MOTES_VIEW_CONTROLS_H
#define MOTES_VIEW_CONTROLS_H

#include "view/window.h"

#include <motes/motes.h>

enum {
    VIEW_MAX_LOAD_MS = 256
};

typedef struct view_controls {
    bool paused, interpolates, shows_panels;
    bool flips_budget; /* turns the scene's budget off, or the automatic one on if it has none */
    double time_scale; /* times the scene's own */
    double step_load_ms, draw_load_ms;
    /* Requests, which the viewer clears. */
    uint64_t single_steps;
    bool restart, reframe, quit;
} view_controls;

void view_press(view_controls *controls, int key, bool is_repeat);

/* The scene's settings as the controls change them. */
motes_time_def view_time_of(const view_controls *controls, motes_time_def scene_time);

#endif
