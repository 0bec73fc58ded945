#include "io/render/camera.h"

#include <math.h>
#include <stdlib.h>

const motes_preview motes_default_preview = {.width = 1280,
                                             .height = 720,
                                             .exposure = 1,
                                             .shutter = 0.02F,
                                             .bloom = 0.2F,
                                             .focal_length = 45,
                                             .background = {0.004F, 0.006F, 0.012F},
                                             .horizon = {0.004F, 0.006F, 0.012F},
                                             .sun = {-1, 1.5F, 0.8F},
                                             .sunlight = {1.5F, 1.4F, 1.25F},
                                             .ambient = {0.2F, 0.24F, 0.32F},
                                             .ground = {.color = {0.02F, 0.021F, 0.025F}}};

enum {
    FILM_WIDTH = 36, /* mm */
    GRID = 48        /* cells along each side of the picture, for measuring density */
};

static const double kept_share = 0.999; /* at each edge; the rest may be outliers */
static const double filled_share = 0.9; /* of the picture's width or height */

typedef struct fitter {
    const motes_survey *survey;
    double *scratch; /* a value for each particle or cell */
} fitter;

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

static double quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    return count ? values[(size_t)(share * (double)count)] : 0;
}

/* How far nearly all the particles go along `direction`. */
static double reach(const fitter *f, motes_point direction) {
    const double length = sqrt(motes_dot(direction, direction));
    for (size_t i = 0; i < f->survey->count; i++) {
        const motes_sighting *seen = &f->survey->seen[i];
        f->scratch[i] = motes_dot(motes_widen(seen->position), direction) + length * seen->radius;
    }
    return quantile(f->scratch, f->survey->count, kept_share);
}

/* A flat scene is seen face on, and any other from a little above and to one side. */
static motes_point natural_direction(motes_point size) {
    const double flat = 0.05;
    if (size.z <= flat * fmax(size.x, size.y)) {
        return (motes_point){0, 0, -1};
    }
    if (size.y <= flat * fmin(size.x, size.z)) {
        return (motes_point){0, -1, -0.35};
    }
    if (size.x <= flat * fmax(size.y, size.z)) {
        return (motes_point){-1, 0, 0};
    }
    return (motes_point){-0.4, -0.28, -1};
}

/* Slides two opposite sides of the view in until they touch the particles. Returns how far forward
 * the eye may then stand. `centre` is its place along `side`, which is chosen if `is_free`. */
static double close_in(const fitter *f, const motes_camera *camera, motes_point side,
                       uint32_t pixels, bool is_free, double *centre) {
    double slope = filled_share * 0.5 * pixels / camera->lens.scale;
    double high = reach(f, motes_along(side, camera->lens.forward, -slope));
    double low = reach(f, motes_along(motes_scaled(side, -1), camera->lens.forward, -slope));
    if (is_free) {
        *centre = (high - low) / 2;
    }
    return -fmax(high - *centre, low + *centre) / slope;
}

/* Returns what it looks at. */
static motes_point place(const fitter *f, motes_camera *camera) {
    const motes_preview *preview = &camera->preview;
    const motes_point high = {reach(f, (motes_point){1, 0, 0}), reach(f, (motes_point){0, 1, 0}),
                              reach(f, (motes_point){0, 0, 1})};
    const motes_point low = {-reach(f, (motes_point){-1, 0, 0}), -reach(f, (motes_point){0, -1, 0}),
                             -reach(f, (motes_point){0, 0, -1})};
    const motes_point size = motes_along(high, low, -1);
    const motes_point target =
        preview->has_target ? motes_widen(preview->target) : motes_along(low, size, 0.5);
    if (preview->has_position) {
        camera->lens.eye = motes_widen(preview->position);
        motes_lens_aim(&camera->lens, motes_along(target, camera->lens.eye, -1));
        return target;
    }
    motes_lens_aim(&camera->lens, natural_direction(size));
    double across = motes_dot(target, camera->lens.right);
    double upward = motes_dot(target, camera->lens.up);
    double along =
        fmin(close_in(f, camera, camera->lens.right, preview->width, !preview->has_target, &across),
             close_in(f, camera, camera->lens.up, preview->height, !preview->has_target, &upward));
    /* A lone point, or a line towards the eye, would otherwise touch the lens. */
    double span = sqrt(motes_dot(size, size));
    along = fmin(along,
                 -reach(f, motes_scaled(camera->lens.forward, -1)) - (span > 0 ? 0.1 * span : 1));
    camera->lens.eye =
        motes_along(motes_along(motes_scaled(camera->lens.right, across), camera->lens.up, upward),
                    camera->lens.forward, along);
    return target;
}

static double top_speed(const fitter *f) {
    for (size_t i = 0; i < f->survey->count; i++) {
        motes_point velocity = motes_widen(f->survey->seen[i].velocity);
        f->scratch[i] = motes_dot(velocity, velocity);
    }
    return sqrt(quantile(f->scratch, f->survey->count, 0.98));
}

static double typical_density(const fitter *f, const motes_camera *camera) {
    const motes_survey *survey = f->survey;
    const double width = camera->preview.width;
    const double height = camera->preview.height;
    uint32_t cells[GRID * GRID] = {0};
    for (size_t i = 0; i < survey->crowd_count; i++) {
        motes_point at = motes_lens_project(&camera->lens, motes_widen(survey->crowd[i].position));
        if (at.z > 0 && at.x >= 0 && at.x < width && at.y >= 0 && at.y < height) {
            cells[(size_t)(at.y / height * GRID) * GRID + (size_t)(at.x / width * GRID)]++;
        }
    }
    size_t used = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(cells); i++) {
        if (cells[i] > 0) {
            f->scratch[used++] = cells[i];
        }
    }
    return quantile(f->scratch, used, 0.75) * survey->weight * GRID * GRID / (width * height);
}

motes_status motes_camera_fit(const motes_preview *preview, const motes_survey *survey,
                              motes_camera *camera) {
    const fitter f = {survey, malloc((survey->count + survey->crowd_count + 1) * sizeof(double))};
    if (!f.scratch) {
        return MOTES_FAIL_MEMORY("the camera");
    }
    camera->preview = *preview;
    motes_lens *lens = &camera->lens;
    *lens = (motes_lens){.scale = (double)preview->focal_length / FILM_WIDTH * preview->width,
                         .width = (int)preview->width,
                         .height = (int)preview->height};
    const double depth = motes_lens_view(lens, place(&f, camera)).z;
    const double distance = depth > 0 ? depth : 1;
    camera->middle = motes_along(lens->eye, lens->forward, distance);
    camera->reach = 0.65 * fmax(lens->width, lens->height) * distance / lens->scale;
    camera->top_speed = top_speed(&f);
    camera->density = typical_density(&f, camera);
    free(f.scratch);
    return MOTES_OK;
}
