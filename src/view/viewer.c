#include "view/viewer.h"

#include "view/hud.h"
#include "view/orbit.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double longest_frame = 0.5;       /* s, even in a scene that sets no limit */
static const double most_pixels = 1920 * 1200; /* a larger window is stretched from this many */

typedef struct viewer {
    view_window *window;
    view_loader loader;
    view_scene current;
    view_hud hud;
    view_controls controls;
    view_orbit orbit;
    view_totals totals;
    bool is_user_camera; /* then it outlasts a reload */
    bool needs_drawing;
    char error[VIEW_MESSAGE_SIZE];
    const char *remedy;
} viewer;

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* For less than a second. */
static void sleep_for(double seconds) {
    if (seconds > 0) {
        (void)nanosleep(&(struct timespec){0, (long)(1e9 * seconds)}, NULL);
    }
}

static void load_step(void *controls, motes_world *world, uint64_t step) {
    (void)world, (void)step;
    sleep_for(1e-3 * ((const view_controls *)controls)->step_load_ms);
}

static void adopt_scene(viewer *v) {
    v->controls.reframe |= !v->is_user_camera;
    v->controls.paused |= v->current.time.scale == 0;
}

static void take_input(viewer *v) {
    view_controls *controls = &v->controls;
    for (view_input input; view_window_poll(v->window, &input); v->needs_drawing = true) {
        if (input.kind == VIEW_QUIT) {
            controls->quit = true;
        } else if (input.kind == VIEW_KEY) {
            view_press(controls, input.key, input.is_repeat);
        } else if (input.kind != VIEW_REDRAW) {
            view_orbit_move(&v->orbit, input);
            v->is_user_camera = true;
        }
    }
    v->loader.is_wanted |= controls->restart;
    controls->restart = false;
    if (view_loader_poll(&v->loader, now(), &v->current, v->error)) {
        v->needs_drawing = true;
        v->remedy = "This is still the last good scene. Save again to retry.";
        if (!v->error[0]) {
            adopt_scene(v);
        }
    }
    if (controls->reframe) {
        v->orbit = view_orbit_of(&v->current.framing);
        v->is_user_camera = controls->reframe = false;
    }
}

static motes_status simulate(viewer *v, double frame_time) {
    view_controls *controls = &v->controls;
    motes_world *world = v->current.world;
    const motes_time_def time = view_time_of(controls, v->current.time);
    MOTES_TRY(motes_world_set_time(world, &time));
    MOTES_TRY(motes_world_set_step_callbacks(world, controls->step_load_ms > 0 ? load_step : NULL,
                                             NULL, controls));
    for (; controls->single_steps > 0; controls->single_steps--) {
        MOTES_TRY(motes_world_step(world, 1));
    }
    if (controls->paused) {
        return MOTES_OK;
    }
    const double accepted = fmin(frame_time, longest_frame);
    view_sample sample = {frame_time, .frame.size = sizeof sample.frame};
    MOTES_TRY(motes_world_advance(world, accepted, &sample.frame));
    sample.simulated = fmax(accepted * time.scale - sample.frame.dropped_time, 0);
    view_hud_add(&v->hud, sample);
    v->totals.frames++;
    v->totals.frames_held_by_budget += (sample.frame.guards & MOTES_GUARD_BUDGET) != 0;
    if (sample.frame.steps_run > v->totals.most_steps) {
        v->totals.most_steps = sample.frame.steps_run;
    }
    v->needs_drawing = true;
    sleep_for(1e-3 * controls->draw_load_ms);
    return MOTES_OK;
}

static motes_draw_mode draw_mode(const viewer *v) {
    const motes_draw_mode own = motes_scene_draw_mode(v->current.scene);
    if (!v->controls.interpolates) {
        return MOTES_DRAW_NONE;
    }
    return own == MOTES_DRAW_NONE ? MOTES_DRAW_INTERPOLATE : own;
}

static motes_status draw(viewer *v) {
    int width;
    int height;
    view_window_size(v->window, &width, &height);
    const double shrink = fmin(sqrt(most_pixels / ((double)width * height)), 1);
    const motes_framing view =
        view_orbit_framing(&v->orbit, (int)ceil(width * shrink), (int)ceil(height * shrink));
    motes_realtime_frame frame;
    MOTES_TRY(
        motes_realtime_draw(v->current.renderer, v->current.world, &view, draw_mode(v), &frame));
    const view_picture picture = {frame.bytes, view.camera.width, view.camera.height};
    v->needs_drawing = !frame.is_settled;

    const char *path = v->loader.source.path;
    const char *slash = strrchr(path, '/');
    view_status status = {.name = slash ? slash + 1 : path,
                          .error = v->error,
                          .remedy = v->remedy,
                          .controls = v->controls,
                          .time = view_time_of(&v->controls, v->current.time),
                          .stats.size = sizeof status.stats,
                          .drawn_share = frame.drawn_share};
    MOTES_TRY(motes_world_get_stats(v->current.world, &status.stats));
    view_hud_draw(&v->hud, picture, &status);

    char paused[48] = "";
    if (v->controls.paused) {
        (void)snprintf(paused, sizeof paused, " (paused at step %" PRIu64 ")", status.stats.steps);
    }
    char title[512];
    (void)snprintf(title, sizeof title, "%.256s%s%s - motes", status.name, paused,
                   v->error[0] ? " (error)" : "");
    return view_window_show(v->window, picture, title);
}

static motes_status loop(viewer *v, const view_options *options) {
    MOTES_TRY(view_loader_start(&v->loader, options->source, &v->current));
    MOTES_TRY(view_window_open(options->width, options->height, &v->window));
    v->controls.interpolates = motes_scene_draw_mode(v->current.scene) != MOTES_DRAW_NONE;
    v->needs_drawing = true;
    adopt_scene(v);
    for (double previous = now(); !v->controls.quit && !options->should_stop();) {
        const double started = now();
        take_input(v);
        if (simulate(v, started - previous) != MOTES_OK) {
            (void)snprintf(v->error, sizeof v->error, "%s", motes_error_message());
            v->remedy = "The scene is paused. Change it, or press R to restart.";
            v->controls.paused = v->needs_drawing = true;
            v->controls.single_steps = 0;
        }
        previous = started;
        MOTES_TRY(v->needs_drawing ? draw(v) : MOTES_OK);
        /* A little short, so that a screen which makes us wait for it is the one to set the pace.
         */
        sleep_for(started + 0.95 / view_window_refresh_rate(v->window) - now());
    }
    return MOTES_OK;
}

motes_status view_run(const view_options *options, view_totals *totals, motes_scene **scene,
                      motes_world **world) {
    viewer *v = calloc(1, sizeof *v);
    MOTES_REQUIRE_MEMORY(v, "the viewer");
    v->controls = (view_controls){.paused = options->paused,
                                  .shows_panels = true,
                                  .time_scale = 1,
                                  .step_load_ms = options->step_load_ms,
                                  .draw_load_ms = options->draw_load_ms};
    view_font_init(&v->hud.font);
    motes_status status = loop(v, options);
    view_window_close(v->window);
    view_loader_stop(&v->loader);
    if (status == MOTES_OK) {
        status = motes_world_set_step_callbacks(v->current.world, NULL, NULL, NULL);
        *totals = v->totals;
        *world = v->current.world;
        *scene = v->current.scene;
        v->current.world = NULL;
        v->current.scene = NULL;
    }
    view_scene_release(&v->current);
    free(v);
    return status;
}
