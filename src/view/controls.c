#include "view/controls.h"

#include <math.h>
#include <string.h>

enum {
    ESCAPE = 27
};

static const double slowest = 1.0 / 256, fastest = 16, highest_scale = 1000;

/* Steps of 1 ms at first, and then of about a quarter. */
static double changed_load(double milliseconds, bool up) {
    const double changed = up ? milliseconds + fmax(floor(milliseconds / 4), 1)
                              : milliseconds - fmax(floor(milliseconds / 5), 1);
    return fmin(fmax(changed, 0), VIEW_MAX_LOAD_MS);
}

void view_press(view_controls *controls, int key, bool is_repeat) {
    view_controls *c = controls;
    if (is_repeat && key < VIEW_KEY_LEFT && !strchr("s-+=", key)) { /* a toggle would flicker */
        return;
    }
    switch (key) {
    case ' ':
        c->paused = !c->paused;
        break;
    case 's':
        c->paused = true;
        c->single_steps++;
        break;
    case '-':
        c->time_scale = fmax(c->time_scale / 2, slowest);
        break;
    case '+':
    case '=':
        c->time_scale = fmin(c->time_scale * 2, fastest);
        break;
    case 'i':
        c->interpolates = !c->interpolates;
        break;
    case 'b':
        c->flips_budget = !c->flips_budget;
        break;
    case VIEW_KEY_UP:
    case VIEW_KEY_DOWN:
        c->step_load_ms = changed_load(c->step_load_ms, key == VIEW_KEY_UP);
        break;
    case VIEW_KEY_RIGHT:
    case VIEW_KEY_LEFT:
        c->draw_load_ms = changed_load(c->draw_load_ms, key == VIEW_KEY_RIGHT);
        break;
    case 'h':
        c->shows_panels = !c->shows_panels;
        break;
    case 'r':
        c->restart = true;
        break;
    case 'f':
        c->reframe = true;
        break;
    case 'q':
    case ESCAPE:
        c->quit = true;
        break;
    }
}

motes_time_def view_time_of(const view_controls *controls, motes_time_def scene_time) {
    motes_time_def time = scene_time;
    time.scale = fmin((time.scale > 0 ? time.scale : 1) * controls->time_scale, highest_scale);
    if (controls->flips_budget) {
        time.budget = time.budget == 0 ? MOTES_BUDGET_AUTO : 0;
    }
    return time;
}
