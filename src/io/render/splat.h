/* Adds the light of glowing particles to a target. It is inline so that the viewer, which draws
 * millions in a frame, pays for no calls. Points are in pixels, with z as depth. */
#ifndef MOTES_IO_RENDER_SPLAT_H
#define MOTES_IO_RENDER_SPLAT_H

#include "io/render/raster.h"

#define MOTES_LEAST_DISC 1.5F /* pixels; a smaller one is shared among four */

/* The smoke along one ray: the share of light that gets through it, and a depth for it. */
typedef struct motes_smoke_ray {
    float transmittance, depth;
} motes_smoke_ray;

typedef struct motes_streak {
    motes_point head, tail;
    motes_float4 light;    /* in all, at any length; its fourth lane is 0 */
    float radius, spacing; /* of its splats, in pixels */
    int most_splats;       /* one that needs more is cut short */
} motes_streak;

/* Spreads `light` over a soft disc. `smoke` is null, or has a ray for each pixel. */
static inline void motes_splat(motes_target *target, const motes_smoke_ray *smoke, motes_vec3 at,
                               float radius, motes_float4 light) {
    const motes_camera *camera = &target->camera;
    const bool is_small = radius < MOTES_LEAST_DISC;
    const float sharpness = is_small ? 1 : 1 / (radius * radius);
    const motes_rect rect =
        motes_target_spend(target, motes_target_rect(target, at, is_small ? 1 : radius));
    for (int y = rect.top; y < rect.bottom; y++) {
        for (int x = rect.left; x < rect.right; x++) {
            const size_t i = motes_pixel_at(camera, x, y);
            float weight =
                is_small
                    ? (1 - fabsf((float)x + 0.5F - at.x)) * (1 - fabsf((float)y + 0.5F - at.y))
                    : motes_soft_disc(at, sharpness, x, y) * (sharpness * (float)(3 / MOTES_PI));
            if (smoke && at.z * (1 - smoke[i].transmittance) > smoke[i].depth) {
                weight *= smoke[i].transmittance;
            }
            if (at.z < target->pixels[i][3]) {
                target->pixels[i] += light * weight;
            }
        }
    }
}

/* Narrows `span`, the shares of a line that are drawn, to where it is from `low` to `high`. */
static inline void motes_clip_line(double from, double change, double low, double high,
                                   double span[2]) {
    if (from < low || from > high || from + change < low || from + change > high) {
        const double one = (low - from) / change;
        const double other = (high - from) / change;
        span[0] = fmax(span[0], fmin(one, other));
        span[1] = fmin(span[1], fmax(one, other));
    }
}

/* Motion blur: a line of splats. */
static inline void motes_draw_streak(motes_target *target, const motes_smoke_ray *smoke,
                                     const motes_streak *streak) {
    const motes_point change = motes_along(streak->tail, streak->head, -1);
    const double margin = (double)streak->radius + 1;
    double span[2] = {0, 1};
    motes_clip_line(streak->head.x, change.x, -margin, target->camera.width + margin, span);
    motes_clip_line(streak->head.y, change.y, -margin, target->camera.height + margin, span);
    const double shown = span[1] - span[0];
    if (!(shown > 0)) {
        return;
    }
    const double gaps = shown * sqrt(change.x * change.x + change.y * change.y) / streak->spacing;
    const int splats = 1 + (int)motes_clamp(gaps, 0, streak->most_splats - 1);
    const double share = shown / splats;
    const double step = gaps > splats ? shown / gaps : share;
    const motes_float4 light = streak->light * (float)share;
    const motes_vec3 at = motes_narrow(motes_along(streak->head, change, span[0] + 0.5 * step));
    const motes_vec3 move = motes_narrow(motes_scaled(change, step));
    for (int i = 0; i < splats; i++) {
        motes_splat(target, smoke, vec3_along(at, move, (float)i), streak->radius, light);
    }
}

#endif
