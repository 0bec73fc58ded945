/* Points in doubles, and how they fall on a picture. Here and in all of the renderer only +, -, *,
 * / and sqrt are used, in a fixed order, so that pictures are the same on every machine. */
#ifndef MOTES_IO_RENDER_LENS_H
#define MOTES_IO_RENDER_LENS_H

#include "io/util/common.h"

#include <math.h>

typedef struct motes_point {
    double x, y, z;
} motes_point;

static inline motes_point motes_widen(motes_vec3 v) {
    return (motes_point){v.x, v.y, v.z};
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

typedef struct motes_lens {
    motes_point eye, right, up, forward;
    double scale; /* pixels a metre: at a depth of 1, unless it is parallel */
    int width, height;
    bool is_parallel;
} motes_lens;

static inline void motes_lens_aim(motes_lens *lens, motes_point direction) {
    lens->forward = motes_unit_or(direction, (motes_point){0, 0, -1});
    lens->right =
        motes_unit_or(motes_cross(lens->forward, (motes_point){0, 1, 0}), (motes_point){1, 0, 0});
    lens->up = motes_cross(lens->right, lens->forward);
}

/* A square view from the sun or sky, `reach` to each side of `middle`. */
static inline motes_lens motes_parallel_lens(motes_point middle, motes_point toward_light,
                                             double reach, int size) {
    motes_lens lens = {.eye = middle, .scale = size / (2 * reach), size, size, true};
    motes_lens_aim(&lens, motes_scaled(toward_light, -1));
    return lens;
}

/* In metres: right, down and ahead. */
static inline motes_point motes_lens_view(const motes_lens *lens, motes_point point) {
    const motes_point offset = motes_along(point, lens->eye, -1);
    return (motes_point){motes_dot(offset, lens->right), -motes_dot(offset, lens->up),
                         motes_dot(offset, lens->forward)};
}

/* Pixels a metre at that depth; 0 behind the eye. */
static inline double motes_lens_zoom(const motes_lens *lens, double depth) {
    if (lens->is_parallel) {
        return lens->scale;
    }
    return depth > 0 ? lens->scale / depth : 0;
}

/* From a view, gives x and y in pixels from the top left corner, and z as depth. */
static inline motes_point motes_lens_flatten(const motes_lens *lens, motes_point view) {
    const double zoom = motes_lens_zoom(lens, view.z);
    return (motes_point){0.5 * lens->width + zoom * view.x, 0.5 * lens->height + zoom * view.y,
                         view.z};
}

static inline motes_point motes_lens_project(const motes_lens *lens, motes_point point) {
    return motes_lens_flatten(lens, motes_lens_view(lens, point));
}

/* From the eye through the middle of a pixel, as far as a depth of 1. */
static inline motes_point motes_lens_ray(const motes_lens *lens, int x, int y) {
    const double step = 1 / lens->scale;
    return motes_along(
        motes_along(lens->forward, lens->right, (x + 0.5 - 0.5 * lens->width) * step), lens->up,
        (0.5 * lens->height - y - 0.5) * step);
}

/* Pixels from `left` and `top` up to, but not including, `right` and `bottom`. */
typedef struct motes_window {
    int left, top, right, bottom;
} motes_window;

/* The pixels whose middles lie in a box. */
static inline motes_window motes_window_of(const motes_lens *lens, motes_point low,
                                           motes_point high) {
    return (motes_window){(int)motes_clamp(low.x + 0.5, 0, lens->width),
                          (int)motes_clamp(low.y + 0.5, 0, lens->height),
                          (int)motes_clamp(high.x + 0.5, 0, lens->width),
                          (int)motes_clamp(high.y + 0.5, 0, lens->height)};
}

static inline motes_window motes_window_around(const motes_lens *lens, motes_point at,
                                               double radius) {
    const motes_point corner = {1, 1, 0};
    return motes_window_of(lens, motes_along(at, corner, -radius), motes_along(at, corner, radius));
}

static inline size_t motes_pixel_at(const motes_lens *lens, int x, int y) {
    return (size_t)y * (size_t)lens->width + (size_t)x;
}

static inline size_t motes_pixel_count(const motes_lens *lens) {
    return motes_pixel_at(lens, 0, lens->height);
}

/* The weight of a pixel in a soft disc: 1 in the middle, 0 from the rim on, and a third on average.
 * `sharpness` is 1 / radius^2. */
static inline float motes_softness(motes_point at, double sharpness, int x, int y) {
    const double dx = x + 0.5 - at.x;
    const double dy = y + 0.5 - at.y;
    const double inside = 1 - (dx * dx + dy * dy) * sharpness;
    return inside > 0 ? (float)(inside * inside) : 0;
}

#endif
