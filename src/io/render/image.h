/* Images of linear light, and rectangles of their pixels. */
#ifndef MOTES_IO_RENDER_IMAGE_H
#define MOTES_IO_RENDER_IMAGE_H

#include "base/vec3.h"

#include <stdlib.h>

/* As a colour it is blue, green and red, which is the order that screens take. What the fourth
 * lane holds depends on the image. */
typedef float motes_float4 __attribute__((vector_size(16)));

typedef struct motes_image {
    motes_float4 *pixels; /* in rows from the top */
    int width, height;
} motes_image;

/* Pixels from `left` and `top` up to, but not including, `right` and `bottom`. */
typedef struct motes_rect {
    int left, top, right, bottom;
} motes_rect;

static inline motes_float4 motes_color4(motes_vec3 rgb) {
    return (motes_float4){rgb.z, rgb.y, rgb.x, 0};
}

static inline motes_float4 motes_with_fourth(motes_float4 color, float fourth) {
    color[3] = fourth;
    return color;
}

/* NaN gives `low`. */
static inline float motes_clampf(float value, float low, float high) {
    return motes_min(motes_max(value, low), high);
}

/* All zeros. Its pixels are null if there is no memory; free() them. */
static inline motes_image motes_image_new(int width, int height) {
    return (motes_image){calloc((size_t)width * (size_t)height, sizeof(motes_float4)), width,
                         height};
}

static inline motes_float4 *motes_image_at(motes_image image, int x, int y) {
    return &image.pixels[(size_t)y * (size_t)image.width + (size_t)x];
}

static inline size_t motes_image_count(motes_image image) {
    return (size_t)image.width * (size_t)image.height;
}

/* The pixels whose middles lie in the square around a disc, in the rows from `top` to `bottom`. */
static inline motes_rect motes_rect_within(int width, int top, int bottom, motes_vec3 at,
                                           float radius) {
    return (motes_rect){(int)motes_clampf(at.x - radius + 0.5F, 0, (float)width),
                        (int)motes_clampf(at.y - radius + 0.5F, (float)top, (float)bottom),
                        (int)motes_clampf(at.x + radius + 0.5F, 0, (float)width),
                        (int)motes_clampf(at.y + radius + 0.5F, (float)top, (float)bottom)};
}

static inline motes_rect motes_rect_around(int width, int height, motes_vec3 at, float radius) {
    return motes_rect_within(width, 0, height, at, radius);
}

/* The weight of a pixel in a soft disc: 1 in the middle, 0 from the rim on, and a third on average.
 * `sharpness` is 1 / radius^2. */
static inline float motes_soft_disc(motes_vec3 at, float sharpness, int x, int y) {
    const float dx = (float)x + 0.5F - at.x;
    const float dy = (float)y + 0.5F - at.y;
    const float inside = 1 - (dx * dx + dy * dy) * sharpness;
    const float kept = 0.5F * (inside + fabsf(inside)); /* max(inside, 0) with no branch */
    return kept * kept;
}

#endif
