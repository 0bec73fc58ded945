#include "step/emit/warp.h"

#include "base/vec3.h"

/* Seconds. A keyframe this near an end of the window is on it. */
#define NEAR 1e-7

/* The window's ends, and the times of the keyframes between them. Returns the number of legs. */
static uint32_t find_legs(const motes_track *track, motes_interval window,
                          double times[MOTES_WARP_LEGS + 1]) {
    uint32_t legs = 0;
    times[0] = window.from;
    for (uint32_t k = motes_track_place(track, window.from);
         k < track->count && track->keys[k].time < window.to - NEAR; k++) {
        if (track->keys[k].time <= times[legs] + NEAR) {
            continue;
        }
        if (legs + 1 == MOTES_WARP_LEGS) {
            for (legs = 0; legs + 1 < MOTES_WARP_LEGS; legs++) {
                times[legs + 1] =
                    window.from + (window.to - window.from) * (legs + 1) / MOTES_WARP_LEGS;
            }
            break;
        }
        times[++legs] = track->keys[k].time;
    }
    times[++legs] = window.to;
    return legs;
}

void motes_warp_init(motes_warp *warp, const motes_track *track, motes_interval window) {
    warp->count = 0;
    if (!track || !motes_track_changes(track, window.from, window.to)) {
        return;
    }
    const bool is_path = motes_track_width(track->property) == 3;
    double times[MOTES_WARP_LEGS + 1], amounts[MOTES_WARP_LEGS * MOTES_WARP_CUTS + 1] = {0};
    const uint32_t legs = find_legs(track, window, times), pieces = legs * MOTES_WARP_CUTS;
    if (is_path && legs == 1 &&
        track->keys[motes_track_place(track, window.from + NEAR)].blend == MOTES_BLEND_LINEAR) {
        return;
    }
    const double width = window.last - window.first;
    double before = window.from;
    warp->moment[0] = (float)window.first;
    for (uint32_t piece = 0; piece < pieces; piece++) {
        const double *leg = &times[piece / MOTES_WARP_CUTS];
        double time = leg[0] + (leg[1] - leg[0]) * (piece % MOTES_WARP_CUTS + 1) / MOTES_WARP_CUTS;
        amounts[piece + 1] =
            amounts[piece] + (is_path ? motes_track_distance(track, before, time)
                                      : motes_track_integrate(track, 0, before, time, 0));
        warp->moment[piece + 1] =
            (float)(window.first + width * (time - window.from) / (window.to - window.from));
        before = time;
    }
    for (; amounts[pieces] > 0 && warp->count <= pieces; warp->count++) {
        warp->steady[warp->count] =
            (float)(window.first + width * amounts[warp->count] / amounts[pieces]);
    }
}

static float across_piece(const float from[2], const float to[2], float value) {
    float share = (value - from[0]) / motes_max(from[1] - from[0], 1e-30f);
    return to[0] + (to[1] - to[0]) * motes_min(motes_max(share, 0), 1);
}

void motes_warp_apply(const motes_warp *warp, float *moments, uint32_t count) {
    const float *steady = warp->steady;
    for (uint32_t i = 0, k = 0; warp->count > 0 && i < count; i++) {
        const float wanted = motes_min(moments[i], steady[warp->count - 1]);
        /* A piece in which nothing is born has no width, and takes no birth. */
        while (k + 2 < warp->count && (steady[k + 1] < wanted || steady[k + 1] == steady[0])) {
            k++;
        }
        moments[i] = across_piece(steady + k, warp->moment + k, wanted);
    }
}

float motes_warp_undo(const motes_warp *warp, float moment) {
    if (warp->count == 0) {
        return moment;
    }
    uint32_t k = 0;
    while (k + 2 < warp->count && warp->moment[k + 1] < moment) {
        k++;
    }
    return across_piece(warp->moment + k, warp->steady + k, moment);
}
