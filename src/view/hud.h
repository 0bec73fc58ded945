/* The panels over the picture: counts, keys, the graph of recent frames, and any error. */
#ifndef MOTES_VIEW_HUD_H
#define MOTES_VIEW_HUD_H

#include "view/controls.h"
#include "view/font.h"

enum {
    VIEW_HISTORY = 200
};

typedef struct view_sample {
    double frame_time; /* s */
    double simulated;  /* s that the frame took in and did not drop */
    motes_frame frame;
} view_sample;

typedef struct view_hud {
    view_font font;
    view_sample history[VIEW_HISTORY];
    uint64_t samples; /* ever added */
} view_hud;

typedef struct view_status {
    const char *name;
    const char *error; /* "" for none */
    const char *remedy;
    view_controls controls;
    motes_time_def time;
    motes_world_stats stats;
    float drawn_share;
} view_status;

static inline void view_hud_add(view_hud *hud, view_sample sample) {
    hud->history[hud->samples++ % VIEW_HISTORY] = sample;
}

void view_hud_draw(const view_hud *hud, view_picture picture, const view_status *status);

#endif
