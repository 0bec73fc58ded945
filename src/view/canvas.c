#include "view/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double most_pixels = 1920 * 1200;
static const float halo_limit = 12; /* or a nozzle would flood the picture */
/* A scene may be lit by its own sparks, which here light nothing. */
static const float least_sunlight = 0.7F, least_ambient = 0.25F;

static void free_layers(view_canvas *c) {
    void *blocks[] = {c->picture.bytes, c->backdrop.at, c->pixels.at, c->smoke.at,
                      c->veil.at,       c->halo.at,     c->row};
    for (size_t i = 0; i < MOTES_COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
}

static view_layer new_layer(int width, int height) {
    return (view_layer){calloc((size_t)width * (size_t)height, sizeof(view_light)), width, height};
}

static motes_status resize(view_canvas *c, int width, int height) {
    if (width == c->picture.width && height == c->picture.height) {
        return MOTES_OK;
    }
    free_layers(c);
    const int columns = width / VIEW_COARSE + 2;
    const int rows = height / VIEW_COARSE + 2;
    c->picture = (view_picture){calloc((size_t)width * (size_t)height, 4), width, height};
    c->backdrop = new_layer(width, height);
    c->pixels = new_layer(width, height);
    c->smoke = new_layer(columns, rows);
    c->veil = new_layer(columns, rows);
    c->halo = new_layer(columns, rows);
    c->row = new_layer(width + columns + rows, 1).at;
    const bool has_all = c->picture.bytes && c->backdrop.at && c->pixels.at && c->smoke.at &&
                         c->veil.at && c->halo.at && c->row;
    return has_all ? MOTES_OK : MOTES_FAIL_MEMORY("the picture");
}

static motes_vec3 at_least(motes_vec3 light, float level) {
    const float lack = motes_max(level - motes_max(light.x, motes_max(light.y, light.z)), 0);
    return vec3_add(light, vec3(lack, lack, lack));
}

motes_status view_canvas_show(view_canvas *canvas, const view_subject *subject) {
    canvas->subject = subject;
    canvas->has_backdrop = false;
    canvas->sunlight = at_least(subject->display.sunlight, least_sunlight);
    canvas->ambient = at_least(subject->display.ambient, least_ambient);
    for (int pass = 0; pass < VIEW_PASSES; pass++) {
        canvas->shares[pass] = 1;
    }
    canvas->prop_count = 0;
    while (motes_scene_collider_at(subject->scene, canvas->prop_count).id != 0) {
        canvas->prop_count++;
    }
    free(canvas->props);
    canvas->props = calloc(canvas->prop_count + 1, sizeof *canvas->props);
    return canvas->props ? MOTES_OK : MOTES_FAIL_MEMORY("the colliders");
}

void view_canvas_release(view_canvas *canvas) {
    free_layers(canvas);
    free(canvas->props);
    free(canvas->batch);
}

/* Puffs are summed in no order. Each cell is shaded by the smoke on its sunny side. */
static void light_smoke(view_canvas *c) {
    const view_layer smoke = c->smoke;
    const float reach = 0.012F * (float)smoke.width;
    const view_light sunlight = view_light_of(c->sunlight, 0);
    const view_light ambient = view_light_of(c->ambient, 0);
    for (int y = 0; y < smoke.height; y++) {
        for (int x = 0; x < smoke.width; x++) {
            const view_light sum = *view_at(smoke, x, y);
            view_light *veil = view_at(c->veil, x, y);
            if (sum[3] < 1e-4F) {
                *veil = (view_light){0, 0, 0, 1};
                continue;
            }
            const float u = view_clamp((float)x + reach * c->sun.x, 0, (float)smoke.width - 1);
            const float v = view_clamp((float)y + reach * c->sun.y, 0, (float)smoke.height - 1);
            const float shadow = (*view_at(smoke, (int)u, (int)v))[3] / (sum[3] + 0.5F);
            const float clear = expf(-sum[3]);
            *veil = sum * ((1 - clear) / sum[3]) *
                    (ambient + sunlight * (0.6F / (1 + 2 * shadow * shadow)));
            (*veil)[3] = clear;
        }
    }
}

/* A running mean over 2 * radius + 1 cells. */
static void blur_line(view_light *line, size_t stride, int count, int radius, view_light *copy) {
    view_light sum = {0};
    for (int i = 0; i < count; i++) {
        copy[i] = line[(size_t)i * stride];
    }
    for (int i = -radius; i < count; i++) {
        if (i + radius < count) {
            sum += copy[i + radius];
        }
        if (i >= 0) {
            line[(size_t)i * stride] = sum * (1 / (float)(2 * radius + 1));
        }
        if (i >= radius) {
            sum -= copy[i - radius];
        }
    }
}

static void add_halo(view_canvas *c) {
    const view_layer halo = c->halo;
    const size_t count = (size_t)halo.width * (size_t)halo.height;
    for (size_t i = 0; i < count; i++) {
        const view_light light = halo.at[i] * (1.0F / (VIEW_COARSE * VIEW_COARSE));
        const float level = motes_max(light[0], motes_max(light[1], light[2]));
        halo.at[i] = light * (c->subject->display.bloom / (1 + level / halo_limit));
    }
    const int radii[] = {1, halo.width / 40};
    for (size_t r = 0; r < MOTES_COUNT_OF(radii); r++) {
        for (int twice = 0; twice < 2; twice++) {
            for (int y = 0; y < halo.height; y++) {
                blur_line(view_at(halo, 0, y), 1, halo.width, radii[r], c->row);
            }
            for (int x = 0; x < halo.width; x++) {
                blur_line(view_at(halo, x, 0), (size_t)halo.width, halo.height, radii[r], c->row);
            }
        }
        for (size_t i = 0; i < count; i++) {
            c->veil.at[i] += halo.at[i] * 0.5F;
        }
    }
}

/* The curve of the preview pictures, with a square root for sRGB, in a loop that vectorises. */
static void tone(const float *restrict light, uint8_t *restrict bytes, size_t count,
                 float exposure) {
    for (size_t i = 0; i < count; i++) {
        const float level = fabsf(light[i]) * exposure;
        bytes[i] = (uint8_t)(int)(255 * sqrtf(1 - 1 / (1 + level + 0.4F * level * level)));
    }
}

/* The middle of cell i is at pixel VIEW_COARSE * i, so no pixel lies outside the cells. */
static void develop(view_canvas *c) {
    const int width = c->pixels.width;
    view_light *cells = c->row + width;
    for (int y = 0; y < c->pixels.height; y++) {
        const view_light *upper = view_at(c->veil, 0, y / VIEW_COARSE);
        const float below = ((float)(y % VIEW_COARSE) + 0.5F) / VIEW_COARSE;
        for (int i = 0; i < c->veil.width; i++) {
            cells[i] = upper[i] + (upper[i + c->veil.width] - upper[i]) * below;
        }
        const view_light *pixels = view_at(c->pixels, 0, y);
        for (int x = 0; x < width; cells++) {
            const view_light slope = (cells[1] - cells[0]) * (1.0F / VIEW_COARSE);
            view_light veil = cells[0] + slope * 0.5F;
            for (int i = 0; i < VIEW_COARSE && x < width; i++, x++, veil += slope) {
                c->row[x] = pixels[x] * veil[3] + veil;
            }
        }
        cells = c->row + width;
        tone((const float *)c->row, c->picture.bytes + 4 * (size_t)y * (size_t)width,
             4 * (size_t)width, c->subject->display.exposure);
    }
}

motes_status view_canvas_draw(view_canvas *canvas, const view_orbit *orbit, int width, int height,
                              motes_draw_mode mode) {
    const double shrink = fmin(sqrt(most_pixels / ((double)width * height)), 1);
    MOTES_TRY(resize(canvas, (int)ceil(width * shrink), (int)ceil(height * shrink)));
    const view_lens lens = view_lens_of(orbit, canvas->picture.width, canvas->picture.height);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only redraws */
    canvas->has_backdrop &= memcmp(&lens, &canvas->lens, sizeof lens) == 0;
    canvas->lens = lens;
    canvas->sun = view_turn(&lens, vec3_unit(canvas->subject->display.sun));
    canvas->is_settled = true;
    memset(canvas->smoke.at, 0, view_layer_bytes(canvas->smoke));
    memset(canvas->halo.at, 0, view_layer_bytes(canvas->halo));

    MOTES_TRY(view_draw_backdrop(canvas));
    MOTES_TRY(view_draw_particles(canvas, VIEW_SOLIDS, mode));
    MOTES_TRY(view_draw_particles(canvas, VIEW_SMOKE, mode));
    light_smoke(canvas);
    MOTES_TRY(view_draw_particles(canvas, VIEW_GLOW, mode));
    add_halo(canvas);
    develop(canvas);
    return MOTES_OK;
}
