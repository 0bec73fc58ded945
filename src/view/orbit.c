#include "view/orbit.h"

static const double steepest = 1.57;
static const double turn_per_width = 5;
static const double zoom_per_notch = 0.87;
static const double least_distance = 1e-6, most_distance = 1e12;

view_orbit view_orbit_of(const motes_framing *framing) {
    const motes_point ahead = framing->camera.forward;
    const motes_point right = framing->camera.right;
    return (view_orbit){
        .framing = *framing,
        .target = framing->middle,
        .distance = motes_clamp(framing->distance, least_distance, most_distance),
        .yaw = atan2(-right.z, right.x),
        .pitch = motes_clamp(atan2(-ahead.y, hypot(ahead.x, ahead.z)), -steepest, steepest)};
}

void view_orbit_move(view_orbit *orbit, view_input drag) {
    if (drag.kind == VIEW_ORBIT) {
        orbit->yaw -= turn_per_width * drag.x;
        orbit->pitch = motes_clamp(orbit->pitch + turn_per_width * drag.y, -steepest, steepest);
    } else if (drag.kind == VIEW_PAN) {
        const motes_camera camera = view_orbit_framing(orbit, 1, 1).camera;
        const motes_point moved = motes_camera_unturn(&camera, (motes_point){drag.x, drag.y, 0});
        orbit->target = motes_along(orbit->target, moved, -orbit->distance / camera.scale);
    } else {
        orbit->distance = motes_clamp(orbit->distance * pow(zoom_per_notch, (double)drag.y),
                                      least_distance, most_distance);
    }
}

motes_framing view_orbit_framing(const view_orbit *orbit, int width, int height) {
    const double level = cos(orbit->pitch);
    const motes_point ahead = {-level * sin(orbit->yaw), -sin(orbit->pitch),
                               -level * cos(orbit->yaw)};
    motes_framing framing = orbit->framing;
    framing.camera.eye = motes_along(orbit->target, ahead, -orbit->distance);
    motes_camera_aim(&framing.camera, ahead);
    motes_framing_resize(&framing, width, height);
    motes_framing_focus(&framing, orbit->distance);
    return framing;
}
