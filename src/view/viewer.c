#include "view/canvas.h"
#include "view/hud.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double longest_frame = 0.5; /* s, even in a scene that sets no limit */

typedef struct viewer {
    view_window *window;
    view_loader loader;
    view_subject subject;
    view_canvas canvas;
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
static void nap(double seconds) {
    if (seconds > 0) {
        (void)nanosleep(&(struct timespec){0, (long)(1e9 * seconds)}, NULL);
    }
}

static void burden_step(void *controls, motes_world *world, uint64_t step) {
    (void)world, (void)step;
    nap(1e-3 * ((const view_controls *)controls)->step_load_ms);
}

static motes_status adopt_subject(viewer *v) {
    v->controls.reframe |= !v->is_user_camera;
    v->controls.paused |= v->subject.time.scale == 0;
    return view_canvas_show(&v->canvas, &v->subject);
}

static motes_status take_input(viewer *v) {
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
    if (view_loader_poll(&v->loader, now(), &v->subject, v->error)) {
        v->needs_drawing = true;
        v->remedy = "This is still the last good scene. Save again to retry.";
        MOTES_TRY(v->error[0] ? MOTES_OK : adopt_subject(v));
    }
    if (controls->reframe) {
        v->orbit = view_orbit_of(&v->subject.display);
        v->is_user_camera = controls->reframe = false;
    }
    return MOTES_OK;
}

static motes_status simulate(viewer *v, double frame_time) {
    view_controls *controls = &v->controls;
    motes_world *world = v->subject.world;
    const motes_time_def time = view_time_of(controls, v->subject.time);
    MOTES_TRY(motes_world_set_time(world, &time));
    MOTES_TRY(motes_world_set_step_callbacks(world, controls->step_load_ms > 0 ? burden_step : NULL,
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
    nap(1e-3 * controls->draw_load_ms);
    return MOTES_OK;
}

static motes_draw_mode draw_mode(const viewer *v) {
    const motes_draw_mode own = motes_scene_draw_mode(v->subject.scene);
    if (!v->controls.interpolates) {
        return MOTES_DRAW_NONE;
    }
    return own == MOTES_DRAW_NONE ? MOTES_DRAW_INTERPOLATE : own;
}

static motes_status draw(viewer *v) {
    int width;
    int height;
    view_window_size(v->window, &width, &height);
    MOTES_TRY(view_canvas_draw(&v->canvas, &v->orbit, width, height, draw_mode(v)));
    v->needs_drawing = !v->canvas.is_settled;

    const char *path = v->loader.source.path;
    const char *slash = strrchr(path, '/');
    const float *shares = v->canvas.shares;
    view_status status = {
        .name = slash ? slash + 1 : path,
        .error = v->error,
        .remedy = v->remedy,
        .controls = v->controls,
        .time = view_time_of(&v->controls, v->subject.time),
        .stats.size = sizeof status.stats,
        .drawn_share = fminf(shares[VIEW_SOLIDS], fminf(shares[VIEW_SMOKE], shares[VIEW_GLOW]))};
    MOTES_TRY(motes_world_get_stats(v->subject.world, &status.stats));
    view_hud_draw(&v->hud, v->canvas.picture, &status);

    char paused[48] = "";
    if (v->controls.paused) {
        (void)snprintf(paused, sizeof paused, " (paused at step %" PRIu64 ")", status.stats.steps);
    }
    char title[512];
    (void)snprintf(title, sizeof title, "%.256s%s%s - motes", status.name, paused,
                   v->error[0] ? " (error)" : "");
    return view_window_show(v->window, v->canvas.picture, title);
}

static motes_status loop(viewer *v, const view_options *options) {
    MOTES_TRY(view_loader_start(&v->loader, options->source, &v->subject));
    MOTES_TRY(view_window_open(options->width, options->height, &v->window));
    v->controls.interpolates = motes_scene_draw_mode(v->subject.scene) != MOTES_DRAW_NONE;
    v->needs_drawing = true;
    MOTES_TRY(adopt_subject(v));
    for (double previous = now(); !v->controls.quit && !options->should_stop();) {
        const double started = now();
        MOTES_TRY(take_input(v));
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
        nap(started + 0.95 / view_window_refresh_rate(v->window) - now());
    }
    return MOTES_OK;
}

motes_status view_run(const view_options *options, view_totals *totals, motes_world **world) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        return MOTES_FAIL_MEMORY("the viewer");
    }
    v->controls = (view_controls){.paused = options->paused,
                                  .shows_panels = true,
                                  .time_scale = 1,
                                  .step_load_ms = options->step_load_ms,
                                  .draw_load_ms = options->draw_load_ms};
    view_font_init(&v->hud.font);
    motes_status status = loop(v, options);
    view_window_close(v->window);
    view_loader_stop(&v->loader);
    view_canvas_release(&v->canvas);
    if (status == MOTES_OK) {
        status = motes_world_set_step_callbacks(v->subject.world, NULL, NULL, NULL);
        *totals = v->totals;
        *world = v->subject.world;
        v->subject.world = NULL;
    }
    view_subject_release(&v->subject);
    free(v);
    return status;
}
