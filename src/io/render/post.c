#include "io/render/post.h"

#include "io/util/srgb.h"

#include <string.h>

void motes_post_release(motes_post *post) {
    free(post->bloom.pixels);
    free(post->overlay.pixels);
    free(post->scratch);
}

motes_status motes_post_resize(motes_post *post, int width, int height) {
    motes_post_release(post);
    post->bloom = motes_image_new(width / MOTES_CELL + 2, height / MOTES_CELL + 2);
    post->overlay = motes_image_new(post->bloom.width, post->bloom.height);
    post->scratch = motes_image_new(width + height + 2 * MOTES_CELL, 1).pixels;
    return post->bloom.pixels && post->overlay.pixels && post->scratch
               ? MOTES_OK
               : MOTES_FAIL_MEMORY("a picture");
}

void motes_post_clear(motes_post *post) {
    for (size_t i = 0; i < motes_image_count(post->bloom); i++) {
        post->bloom.pixels[i] = (motes_float4){0};
        post->overlay.pixels[i] = (motes_float4){0, 0, 0, 1};
    }
}

/* The curve is near 1 - exp(-light), as film answers. Negative light and NaN are black. */
void motes_post_set_exposure(motes_post *post, float exposure) {
    const uint32_t infinity = 0x7F80;
    memset(post->curve, 0, sizeof post->curve);
    int byte = 0;
    double byte_end = motes_srgb_to_linear(0.5 / 255);
    for (uint32_t top = 0; top < infinity; top++) {
        const uint32_t bits = top << 16 | 0x8000;
        float light;
        memcpy(&light, &bits, sizeof light);
        const double level = (double)light * exposure;
        while (byte < 255 && 1 - 1 / (1 + level + 0.4 * level * level) >= byte_end) {
            byte++;
            byte_end = motes_srgb_to_linear((byte + 0.5) / 255);
        }
        post->curve[top] = (uint8_t)byte;
    }
    post->curve[infinity] = (uint8_t)byte;
    post->white_from = 2 / exposure;
}

/* A running mean over 2 * radius + 1 pixels. */
static void blur_line(motes_float4 *line, size_t stride, int count, int radius,
                      motes_float4 *copy) {
    const float share = 1 / (float)(2 * radius + 1);
    motes_float4 sum = {0};
    for (int i = 0; i < count; i++) {
        copy[i] = line[(size_t)i * stride] * share;
    }
    for (int i = 0; i < radius && i < count; i++) {
        sum += copy[i];
    }
    for (int i = 0; i < count; i++) {
        const motes_float4 entering = i + radius < count ? copy[i + radius] : (motes_float4){0};
        const motes_float4 leaving = i > radius ? copy[i - radius - 1] : (motes_float4){0};
        sum += entering - leaving;
        line[(size_t)i * stride] = sum;
    }
}

void motes_blur(const motes_post *post, motes_image image, int across, int down, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < image.height; y++) {
            blur_line(motes_image_at(image, 0, y), 1, image.width, across, post->scratch);
        }
        for (int x = 0; x < image.width; x++) {
            blur_line(image.pixels + x, (size_t)image.width, image.height, down, post->scratch);
        }
    }
}

void motes_add_bloom(motes_post *post, float strength) {
    const int radii[] = {1 + post->bloom.width / 400, 1 + post->bloom.width / 32};
    for (int wide = 0; wide < 2; wide++) {
        motes_blur(post, post->bloom, radii[wide], radii[wide], 2 + wide);
        for (size_t i = 0; i < motes_image_count(post->bloom); i++) {
            post->overlay.pixels[i] += post->bloom.pixels[i] * (strength / 2);
        }
    }
}

static inline uint8_t look_up(const uint8_t *curve, float light) {
    uint32_t bits;
    memcpy(&bits, &light, sizeof bits);
    return curve[bits >> 16];
}

/* Strong light spills into the other channels, so that it burns to white whatever its colour. */
static void tone_map_row(const motes_post *post, const float *light, int width, uint8_t *bytes,
                         size_t stride) {
    const float white_from = post->white_from;
    for (int x = 0; x < width; x++, light += 4, bytes += stride) {
        const float excess = light[0] + light[1] + light[2] - white_from;
        for (int c = 0; c < 3; c++) {
            bytes[c] = excess > 0 ? look_up(post->curve, light[c] + 0.012F * excess)
                                  : look_up(post->curve, light[c]);
        }
    }
}

void motes_tone_map(const motes_post *post, motes_image image, uint8_t *bytes, size_t stride) {
    motes_float4 *row = post->scratch;
    for (int y = 0; y < image.height; y++, bytes += stride * (size_t)image.width) {
        const motes_float4 *pixels = motes_image_at(image, 0, y);
        const motes_float4 *upper = motes_image_at(post->overlay, 0, y / MOTES_CELL);
        const motes_float4 *lower = upper + post->overlay.width;
        const float below = ((float)(y % MOTES_CELL) + 0.5F) / MOTES_CELL;
        motes_float4 left = upper[0] + (lower[0] - upper[0]) * below;
        for (int x = 0, cell = 1; x < image.width; cell++) {
            const motes_float4 right = upper[cell] + (lower[cell] - upper[cell]) * below;
            const motes_float4 slope = (right - left) * (1.0F / MOTES_CELL);
            motes_float4 overlay = left + slope * 0.5F;
            for (int i = 0; i < MOTES_CELL && x < image.width; i++, x++, overlay += slope) {
                row[x] = pixels[x] * overlay[3] + overlay;
            }
            left = right;
        }
        tone_map_row(post, (const float *)row, image.width, bytes, stride);
    }
}
