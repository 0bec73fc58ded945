/* A camera that circles a point, with y up. */
#ifndef MOTES_VIEW_ORBIT_H
#define MOTES_VIEW_ORBIT_H

#include "base/vec3.h"
#include "view/window.h"

#include <motes/io/display.h>

typedef struct view_orbit {
    motes_vec3 target;
    float distance, yaw, pitch;
    float focal_length; /* in widths of the picture */
} view_orbit;

typedef struct view_lens {
    motes_vec3 eye, right, down, ahead;
    float scale;    /* pixels a metre at a depth of 1 */
    float distance; /* to the target */
    float near;     /* nothing closer is drawn */
    float middle_x, middle_y;
} view_lens;

view_orbit view_orbit_of(const motes_display *display);
void view_orbit_move(view_orbit *orbit, view_input drag);
view_lens view_lens_of(const view_orbit *orbit, int width, int height);

/* Gives its parts along right, down and ahead. */
static inline motes_vec3 view_turn(const view_lens *lens, motes_vec3 direction) {
    return vec3(vec3_dot(direction, lens->right), vec3_dot(direction, lens->down),
                vec3_dot(direction, lens->ahead));
}

static inline motes_vec3 view_from_eye(const view_lens *lens, motes_vec3 point) {
    return view_turn(lens, vec3_sub(point, lens->eye));
}

/* Turns x and y of a point from the eye into pixels. Its z, the depth, must be above 0. */
static inline motes_vec3 view_project(const view_lens *lens, motes_vec3 seen) {
    const float zoom = lens->scale / seen.z;
    return vec3(lens->middle_x + zoom * seen.x, lens->middle_y + zoom * seen.y, seen.z);
}

static inline float view_clamp(float value, float low, float high) {
    const float raised = value > low ? value : low; /* NaN gives `low` */
    return raised < high ? raised : high;
}

#endif
