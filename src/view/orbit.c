#include "view/orbit.h"

#include <math.h>

static const float film_width = 36; /* mm */
static const float steepest = 1.57F;
static const float turn_per_width = 5;
static const float zoom_per_notch = 0.87F;
static const float least_distance = 1e-6F, most_distance = 1e12F;

view_orbit view_orbit_of(const motes_display *display) {
    const motes_vec3 back = vec3_sub(display->eye, display->target);
    return (view_orbit){.target = display->target,
                        .distance = view_clamp(vec3_length(back), least_distance, most_distance),
                        .yaw = atan2f(back.x, back.z),
                        .pitch = atan2f(back.y, hypotf(back.x, back.z)),
                        .focal_length = display->focal_length / film_width};
}

void view_orbit_move(view_orbit *orbit, view_input drag) {
    if (drag.kind == VIEW_ORBIT) {
        orbit->yaw -= turn_per_width * drag.x;
        orbit->pitch = view_clamp(orbit->pitch + turn_per_width * drag.y, -steepest, steepest);
    } else if (drag.kind == VIEW_PAN) {
        const view_lens lens = view_lens_of(orbit, 1, 1);
        const motes_vec3 moved = vec3_along(vec3_scale(lens.right, drag.x), lens.down, drag.y);
        orbit->target = vec3_along(orbit->target, moved, -orbit->distance / lens.scale);
    } else {
        orbit->distance = view_clamp(orbit->distance * powf(zoom_per_notch, drag.y), least_distance,
                                     most_distance);
    }
}

view_lens view_lens_of(const view_orbit *orbit, int width, int height) {
    const float level = cosf(orbit->pitch);
    const motes_vec3 ahead =
        vec3(-level * sinf(orbit->yaw), -sinf(orbit->pitch), -level * cosf(orbit->yaw));
    const motes_vec3 right = vec3(cosf(orbit->yaw), 0, -sinf(orbit->yaw));
    return (view_lens){.eye = vec3_along(orbit->target, ahead, -orbit->distance),
                       .right = right,
                       .down = vec3_cross(ahead, right),
                       .ahead = ahead,
                       .scale = orbit->focal_length * (float)width,
                       .distance = orbit->distance,
                       .near = 0.01F * orbit->distance,
                       .middle_x = 0.5F * (float)width,
                       .middle_y = 0.5F * (float)height};
}
