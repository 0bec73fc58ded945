/* Adds the reflection and the halo, and maps light to bytes. */
#include "io/render/canvas.h"
#include "io/util/srgb.h"

enum {
    SHRINK = 4, /* a halo is soft, so it is worked out on fewer pixels */
    LEVELS = 8192
};

static const float halo_limit = 12; /* or a nozzle, where every particle starts, would flood it */

typedef struct layer {
    motes_vec3 *pixels;
    int width, height;
} layer;

static motes_vec3 *pixel(layer l, int x, int y) {
    return &l.pixels[(size_t)y * (size_t)l.width + (size_t)x];
}

static void blur_line(motes_vec3 *first, size_t stride, int count, int radius,
                      motes_vec3 *scratch) {
    const float share = 1.0F / (float)(2 * radius + 1);
    for (int i = 0; i < count; i++) {
        scratch[i] = first[(size_t)i * stride];
    }
    for (int i = 0; i < count; i++) {
        motes_vec3 sum = {0};
        for (int j = i > radius ? i - radius : 0; j <= i + radius && j < count; j++) {
            sum = vec3_add(sum, scratch[j]);
        }
        first[(size_t)i * stride] = vec3_scale(sum, share);
    }
}

/* Repeated box filters near a Gaussian. */
static void blur(layer l, int across, int down, int passes, motes_vec3 *scratch) {
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < l.height; y++) {
            blur_line(pixel(l, 0, y), 1, l.width, across, scratch);
        }
        for (int x = 0; x < l.width; x++) {
            blur_line(pixel(l, x, 0), (size_t)l.width, l.height, down, scratch);
        }
    }
}

static void add_reflection(const motes_canvas *canvas, layer glow, motes_vec3 *scratch) {
    blur((layer){canvas->mirrored, glow.width, glow.height}, 1 + glow.width / 1500,
         1 + glow.width / 240, 2, scratch);
    for (size_t i = 0; i < motes_pixel_count(&canvas->camera->lens); i++) {
        const motes_pixel *under = &canvas->pixels[i];
        glow.pixels[i] =
            vec3_along(glow.pixels[i], canvas->mirrored[i], under->reflection * under->haze.clear);
    }
}

/* A tight halo and a wide one. `halo` has room for two layers. */
static void gather_halo(layer glow, layer halo, motes_vec3 *scratch) {
    for (int y = 0; y < glow.height; y++) {
        for (int x = 0; x < glow.width; x++) {
            const motes_vec3 light = *pixel(glow, x, y);
            const float level = motes_max(light.x, motes_max(light.y, light.z));
            motes_vec3 *sum = pixel(halo, x / SHRINK, y / SHRINK);
            *sum = vec3_along(*sum, light, 1 / (1 + level / halo_limit) / (2 * SHRINK * SHRINK));
        }
    }
    blur(halo, 1 + halo.width / 400, 1 + halo.width / 400, 2, scratch);
    const layer wide = {pixel(halo, 0, halo.height), halo.width, halo.height};
    const size_t count = (size_t)(wide.pixels - halo.pixels);
    memcpy(wide.pixels, halo.pixels, count * sizeof *wide.pixels);
    blur(wide, 1 + halo.width / 32, 1 + halo.width / 32, 3, scratch);
    for (size_t i = 0; i < count; i++) {
        halo.pixels[i] = vec3_add(halo.pixels[i], wide.pixels[i]);
    }
}

static motes_vec3 halo_at(layer halo, int x, int y) {
    const float u = motes_max(((float)x + 0.5F) / SHRINK - 0.5F, 0);
    const float v = motes_max(((float)y + 0.5F) / SHRINK - 0.5F, 0);
    const float right = u - (float)(int)u;
    const float below = v - (float)(int)v;
    const motes_vec3 *upper = pixel(halo, (int)u, (int)v);
    const motes_vec3 *lower = upper + halo.width;
    const motes_vec3 top = vec3_along(vec3_scale(upper[0], 1 - right), upper[1], right);
    const motes_vec3 bottom = vec3_along(vec3_scale(lower[0], 1 - right), lower[1], right);
    return vec3_along(vec3_scale(top, 1 - below), bottom, below);
}

/* The sRGB byte for each of LEVELS square roots of linear light. */
static void tabulate_srgb(uint8_t *bytes) {
    for (int byte = 0, level = 0; byte < 256; byte++) {
        const float end = sqrtf(motes_srgb_to_linear((byte + 0.5) / 255)) * LEVELS;
        for (; level <= LEVELS && (float)level < end; level++) {
            bytes[level] = (uint8_t)byte;
        }
    }
}

/* Near 1 - exp(-light), as film answers. Strong light spills into the other channels, so that it
 * burns to white whatever its colour. */
static void tone(motes_vec3 light, const uint8_t *srgb, uint8_t *out) {
    const float spill = 0.012F * motes_max(light.x + light.y + light.z - 2, 0);
    for (int c = 0; c < 3; c++) {
        const float level = motes_min(vec3_axis(light, c) + spill, 1e6F);
        const float shown = 1 - 1 / (1 + level + 0.4F * level * level);
        out[c] = srgb[(int)(sqrtf(motes_max(shown, 0)) * LEVELS)];
    }
}

motes_status motes_develop(motes_canvas *canvas, uint8_t *picture) {
    const motes_camera *camera = canvas->camera;
    const layer glow = {canvas->glow, camera->lens.width, camera->lens.height};
    layer halo = {NULL, glow.width / SHRINK + 2, glow.height / SHRINK + 2};
    halo.pixels = calloc(2 * (size_t)halo.width * (size_t)halo.height + (size_t)glow.width +
                             (size_t)glow.height + 2,
                         sizeof *halo.pixels);
    if (!halo.pixels) {
        return MOTES_FAIL_MEMORY("a picture");
    }
    motes_vec3 *scratch = pixel(halo, 0, 2 * halo.height);
    if (canvas->reflection > 0) {
        add_reflection(canvas, glow, scratch);
    }
    gather_halo(glow, halo, scratch);
    uint8_t srgb[LEVELS + 1];
    tabulate_srgb(srgb);
    for (int y = 0; y < glow.height; y++) {
        for (int x = 0; x < glow.width; x++) {
            const size_t at = motes_pixel_at(&camera->lens, x, y);
            const motes_vec3 light = vec3_along(vec3_add(canvas->pixels[at].light, glow.pixels[at]),
                                                halo_at(halo, x, y), camera->preview.bloom);
            tone(vec3_scale(light, camera->preview.exposure), srgb, picture + 3 * at);
        }
    }
    free(halo.pixels);
    return MOTES_OK;
}
