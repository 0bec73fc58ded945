/* The camera of pictures, of the viewer and of shadow maps. All code that draws pictures uses only
 * +, -, *, / and sqrt, in a fixed order, so that they are the same on every machine. */
#ifndef MOTES_IO_RENDER_CAMERA_H
#define MOTES_IO_RENDER_CAMERA_H

#include "base/quat.h"
#include "io/util/common.h"

typedef struct motes_point {
    double x, y, z;
} motes_point;

static inline motes_point motes_widen(motes_vec3 v) {
    return (motes_point){v.x, v.y, v.z};
}

static inline motes_vec3 motes_narrow(motes_point p) {
    return vec3((float)p.x, (float)p.y, (float)p.z);
}

static inline motes_point motes_scaled(motes_point a, double factor) {
    return (motes_point){a.x * factor, a.y * factor, a.z * factor};
}

static inline motes_point motes_along(motes_point from, motes_point direction, double distance) {
    return (motes_point){from.x + distance * direction.x, from.y + distance * direction.y,
                         from.z + distance * direction.z};
}

static inline double motes_dot(motes_point a, motes_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline motes_point motes_cross(motes_point a, motes_point b) {
    return (motes_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline motes_point motes_unit_or(motes_point direction, motes_point fallback) {
    double length = sqrt(motes_dot(direction, direction));
    return length > 0 ? motes_scaled(direction, 1 / length) : fallback;
}

/* NaN gives `low`. */
static inline double motes_clamp(double value, double low, double high) {
    const double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

typedef struct motes_camera {
    motes_point eye, right, up, forward;
    double scale; /* pixels a metre: at a depth of 1, unless it is orthographic */
    int width, height;
    bool is_orthographic;
} motes_camera;

static inline void motes_camera_aim(motes_camera *camera, motes_point direction) {
    camera->forward = motes_unit_or(direction, (motes_point){0, 0, -1});
    camera->right =
        motes_unit_or(motes_cross(camera->forward, (motes_point){0, 1, 0}), (motes_point){1, 0, 0});
    camera->up = motes_cross(camera->right, camera->forward);
}

/* A square view from the sun or sky, `reach` to each side of `middle`. */
static inline motes_camera motes_orthographic_camera(motes_point middle, motes_point toward_light,
                                                     double reach, int size) {
    motes_camera camera = {.eye = middle, .scale = size / (2 * reach), size, size, true};
    motes_camera_aim(&camera, motes_scaled(toward_light, -1));
    return camera;
}

/* Turns a direction into view space, whose axes are right, down and ahead. */
static inline motes_point motes_camera_turn(const motes_camera *camera, motes_point direction) {
    return (motes_point){motes_dot(direction, camera->right), -motes_dot(direction, camera->up),
                         motes_dot(direction, camera->forward)};
}

/* Turns a direction from view space back into the world's. */
static inline motes_point motes_camera_unturn(const motes_camera *camera, motes_point view) {
    return motes_along(motes_along(motes_scaled(camera->right, view.x), camera->up, -view.y),
                       camera->forward, view.z);
}

/* A point in view space, in metres from the eye. */
static inline motes_point motes_camera_view(const motes_camera *camera, motes_point point) {
    return motes_camera_turn(camera, motes_along(point, camera->eye, -1));
}

/* Pixels a metre at that depth; 0 behind the eye. */
static inline double motes_camera_zoom(const motes_camera *camera, double depth) {
    if (camera->is_orthographic) {
        return camera->scale;
    }
    return depth > 0 ? camera->scale / depth : 0;
}

/* From view space, gives x and y in pixels from the top left corner, and z as depth. */
static inline motes_point motes_camera_to_screen(const motes_camera *camera, motes_point view) {
    const double zoom = motes_camera_zoom(camera, view.z);
    return (motes_point){0.5 * camera->width + zoom * view.x, 0.5 * camera->height + zoom * view.y,
                         view.z};
}

static inline motes_point motes_camera_project(const motes_camera *camera, motes_point point) {
    return motes_camera_to_screen(camera, motes_camera_view(camera, point));
}

/* In view space, from the eye through the middle of a pixel as far as a depth of 1. */
static inline motes_point motes_camera_ray(const motes_camera *camera, int x, int y) {
    const double step = 1 / camera->scale;
    return (motes_point){(x + 0.5 - 0.5 * camera->width) * step,
                         (y + 0.5 - 0.5 * camera->height) * step, 1};
}

static inline size_t motes_pixel_at(const motes_camera *camera, int x, int y) {
    return (size_t)y * (size_t)camera->width + (size_t)x;
}

static inline size_t motes_pixel_count(const motes_camera *camera) {
    return motes_pixel_at(camera, 0, camera->height);
}

#endif
