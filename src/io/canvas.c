#include "io/canvas.h"

#include <math.h>
#include <stdlib.h>

enum {
    CHANNELS = 3,
    MAX_STREAK_SAMPLES = 48,
    GLOW_SHRINK = 4 /* the glow is soft, so it is worked out on fewer pixels */
};

typedef struct color {
    float rgb[CHANNELS]; /* linear light */
} color;

typedef struct layer {
    color *pixels; /* with a border of one pixel, so that splats need no clipping */
    int width, height;
} layer;

struct motes_canvas {
    const motes_camera *camera;
    layer light, glow;
    color *line; /* scratch for blurring */
    uint8_t *picture;
};

/* From rest to the top speed. */
static const color ramp[] = {{{0.02F, 0.09F, 0.70F}},
                             {{0.03F, 0.28F, 1.00F}},
                             {{0.07F, 0.62F, 1.50F}},
                             {{0.22F, 1.10F, 2.10F}},
                             {{0.70F, 1.70F, 2.90F}}};
static const color backdrop = {{0.0003F, 0.0008F, 0.0035F}};

static const double typical_light = 0.55;  /* what the camera's typical density is exposed to */
static const double sparse_density = 0.02; /* below it, particles are drawn as larger dots */
static const float glow_share = 0.22F;
static const float glow_limit = 6; /* or the nozzle, where every particle starts, would flood it */

static color *pixel(const layer *l, int x, int y) {
    return &l->pixels[(size_t)(y + 1) * (size_t)(l->width + 2) + (size_t)(x + 1)];
}

static void add(color *sum, color light, float weight) {
    for (int c = 0; c < CHANNELS; c++) {
        sum->rgb[c] += weight * light.rgb[c];
    }
}

static layer create_layer(uint32_t width, uint32_t height) {
    return (layer){calloc((size_t)(width + 2) * (height + 2), sizeof(color)), (int)width,
                   (int)height};
}

motes_status motes_canvas_create(const motes_camera *camera, motes_canvas **canvas) {
    const uint32_t width = camera->preview.width;
    const uint32_t height = camera->preview.height;
    motes_canvas *made = malloc(sizeof *made);
    if (!made) {
        return MOTES_FAIL_MEMORY("a picture");
    }
    *made = (motes_canvas){camera, create_layer(width, height),
                           create_layer(width / GLOW_SHRINK + 1, height / GLOW_SHRINK + 1),
                           calloc((size_t)width + height, sizeof(color)),
                           malloc((size_t)width * height * CHANNELS)};
    if (!made->light.pixels || !made->glow.pixels || !made->line || !made->picture) {
        motes_canvas_destroy(made);
        return MOTES_FAIL_MEMORY("a picture");
    }
    *canvas = made;
    return MOTES_OK;
}

void motes_canvas_destroy(motes_canvas *canvas) {
    free(canvas->light.pixels);
    free(canvas->glow.pixels);
    free(canvas->line);
    free(canvas->picture);
    free(canvas);
}

/* The four pixels around a point, and the share of it that falls to each. */
typedef struct footprint {
    color *pixels[4];
    float shares[4];
} footprint;

static inline footprint footprint_of(const layer *l, float x, float y) {
    int column = (int)(x + 0.5F);
    int row = (int)(y + 0.5F);
    float right = x + 0.5F - (float)column;
    float below = y + 0.5F - (float)row;
    color *upper = pixel(l, column - 1, row - 1);
    color *lower = pixel(l, column - 1, row);
    return (footprint){
        {upper, upper + 1, lower, lower + 1},
        {(1 - right) * (1 - below), right * (1 - below), (1 - right) * below, right * below}};
}

static inline void splat(const layer *l, double x, double y, color light, float weight) {
    if (x >= 0 && x <= l->width && y >= 0 && y <= l->height) {
        footprint spot = footprint_of(l, (float)x, (float)y);
        for (int i = 0; i < 4; i++) {
            add(spot.pixels[i], light, weight * spot.shares[i]);
        }
    }
}

static color color_of_speed(const motes_camera *camera, double speed) {
    const size_t last = MOTES_COUNT_OF(ramp) - 1;
    double share = camera->top_speed > 0 ? speed / camera->top_speed : 0.5;
    double place = (share < 0.999 ? share : 0.999) * (double)last;
    size_t stop = (size_t)place;
    float past = (float)(place - (double)stop);
    color mixed = {{0}};
    add(&mixed, ramp[stop], 1 - past);
    add(&mixed, ramp[stop + 1], past);
    return mixed;
}

/* Each particle is a streak back along its velocity, which holds the same light at any length.
 * It goes no further back than the birth. */
void motes_canvas_add(motes_canvas *canvas, const motes_mote *motes, size_t count) {
    const motes_camera *camera = canvas->camera;
    /* In a dense picture streaks overlap, so fewer samples of each look the same. */
    const double spacing = 1 + camera->density / 12;
    for (const motes_mote *mote = motes; mote < motes + count; mote++) {
        motes_point position = motes_widen(mote->position);
        motes_point velocity = motes_widen(mote->velocity);
        float seconds = mote->age < camera->preview.shutter ? mote->age : camera->preview.shutter;
        motes_point head = motes_camera_project(camera, position);
        motes_point tail = motes_camera_project(camera, motes_along(position, velocity, -seconds));
        if (!(head.z > 0 && tail.z > 0)) {
            continue;
        }
        double dx = tail.x - head.x;
        double dy = tail.y - head.y;
        double wanted = sqrt(dx * dx + dy * dy) / spacing;
        int samples = wanted < MAX_STREAK_SAMPLES ? 1 + (int)wanted : MAX_STREAK_SAMPLES;
        double stride = 1.0 / samples;
        color light = color_of_speed(camera, sqrt(motes_dot(velocity, velocity)));
        for (int i = 0; i < samples; i++) {
            splat(&canvas->light, head.x + i * stride * dx, head.y + i * stride * dy, light,
                  (float)stride);
        }
    }
}

static void blur_line(color *first, size_t stride, int count, int radius, color *scratch) {
    const float share = 1.0F / (float)(2 * radius + 1);
    for (int i = 0; i < count; i++) {
        scratch[i] = first[(size_t)i * stride];
    }
    for (int i = 0; i < count; i++) {
        color sum = {{0}};
        for (int j = i > radius ? i - radius : 0; j <= i + radius && j < count; j++) {
            add(&sum, scratch[j], share);
        }
        first[(size_t)i * stride] = sum;
    }
}

/* Repeated box filters near a Gaussian. */
static void blur(const layer *l, int radius, int passes, color *scratch) {
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < l->height; y++) {
            blur_line(pixel(l, 0, y), 1, l->width, radius, scratch);
        }
        for (int x = 0; x < l->width; x++) {
            blur_line(pixel(l, x, 0), (size_t)l->width + 2, l->height, radius, scratch);
        }
    }
}

static void gather_glow(const motes_canvas *canvas, float gain) {
    for (int y = 0; y < canvas->light.height; y++) {
        for (int x = 0; x < canvas->light.width; x++) {
            color light = *pixel(&canvas->light, x, y);
            float level = gain * light.rgb[2];
            add(pixel(&canvas->glow, x / GLOW_SHRINK, y / GLOW_SHRINK), light,
                gain / (1 + level / glow_limit) / (GLOW_SHRINK * GLOW_SHRINK));
        }
    }
    blur(&canvas->glow, 1 + canvas->glow.width / 64, 3, canvas->line);
}

/* Reinhard's curve keeps detail in dense parts, and the square root stands in for display gamma. */
static uint8_t tone(float light) {
    return (uint8_t)(255 * sqrtf(1 - 1 / (1 + light)) + 0.5F);
}

const uint8_t *motes_canvas_develop(motes_canvas *canvas) {
    const motes_camera *camera = canvas->camera;
    double density = camera->density;
    if (density < sparse_density) {
        blur(&canvas->light, 1, 2, canvas->line);
        density = sparse_density;
    }
    const float gain = (float)(camera->preview.exposure * typical_light / density);
    gather_glow(canvas, gain);

    uint8_t *out = canvas->picture;
    for (int y = 0; y < canvas->light.height; y++) {
        for (int x = 0; x < canvas->light.width; x++) {
            color sum = backdrop;
            add(&sum, *pixel(&canvas->light, x, y), gain);
            footprint spot = footprint_of(&canvas->glow, ((float)x + 0.5F) / GLOW_SHRINK,
                                          ((float)y + 0.5F) / GLOW_SHRINK);
            for (int i = 0; i < 4; i++) {
                add(&sum, *spot.pixels[i], glow_share * spot.shares[i]);
            }
            for (int c = 0; c < CHANNELS; c++) {
                *out++ = tone(sum.rgb[c]);
            }
        }
    }
    return canvas->picture;
}
