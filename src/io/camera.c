#include "io/camera.h"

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
                                             .ground = {.color = {0.04F, 0.04F, 0.045F}}};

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
    for (size_t i = 0; i < f->survey->count; i++) {
        f->scratch[i] = motes_dot(motes_widen(f->survey->motes[i].position), direction);
    }
    return quantile(f->scratch, f->survey->count, kept_share);
}

static motes_point scaled(motes_point direction, double factor) {
    return motes_along((motes_point){0, 0, 0}, direction, factor);
}

static motes_point unit_or(motes_point direction, motes_point fallback) {
    double length = sqrt(motes_dot(direction, direction));
    return length > 0 ? scaled(direction, 1 / length) : fallback;
}

static motes_point cross(motes_point a, motes_point b) {
    return (motes_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static void aim(motes_camera *camera, motes_point direction) {
    camera->forward = unit_or(direction, (motes_point){0, 0, -1});
    camera->right = unit_or(cross(camera->forward, (motes_point){0, 1, 0}), (motes_point){1, 0, 0});
    camera->up = cross(camera->right, camera->forward);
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
    double slope = filled_share * 0.5 * pixels / camera->focal_pixels;
    double high = reach(f, motes_along(side, camera->forward, -slope));
    double low = reach(f, motes_along(scaled(side, -1), camera->forward, -slope));
    if (is_free) {
        *centre = (high - low) / 2;
    }
    return -fmax(high - *centre, low + *centre) / slope;
}

static void place(const fitter *f, motes_camera *camera) {
    const motes_preview *preview = &camera->preview;
    const motes_point high = {reach(f, (motes_point){1, 0, 0}), reach(f, (motes_point){0, 1, 0}),
                              reach(f, (motes_point){0, 0, 1})};
    const motes_point low = {-reach(f, (motes_point){-1, 0, 0}), -reach(f, (motes_point){0, -1, 0}),
                             -reach(f, (motes_point){0, 0, -1})};
    const motes_point size = motes_along(high, low, -1);
    const motes_point target =
        preview->has_target ? motes_widen(preview->target) : motes_along(low, size, 0.5);
    if (preview->has_position) {
        camera->eye = motes_widen(preview->position);
        aim(camera, motes_along(target, camera->eye, -1));
        return;
    }
    aim(camera, natural_direction(size));
    double across = motes_dot(target, camera->right);
    double upward = motes_dot(target, camera->up);
    double along =
        fmin(close_in(f, camera, camera->right, preview->width, !preview->has_target, &across),
             close_in(f, camera, camera->up, preview->height, !preview->has_target, &upward));
    /* A lone point, or a line towards the eye, would otherwise touch the lens. */
    double span = sqrt(motes_dot(size, size));
    along = fmin(along, -reach(f, scaled(camera->forward, -1)) - (span > 0 ? 0.1 * span : 1));
    camera->eye = motes_along(motes_along(scaled(camera->right, across), camera->up, upward),
                              camera->forward, along);
}

static double top_speed(const fitter *f) {
    for (size_t i = 0; i < f->survey->count; i++) {
        motes_point velocity = motes_widen(f->survey->motes[i].velocity);
        f->scratch[i] = motes_dot(velocity, velocity);
    }
    return sqrt(quantile(f->scratch, f->survey->count, 0.98));
}

static double typical_density(const fitter *f, const motes_camera *camera) {
    const motes_survey *survey = f->survey;
    const double width = camera->preview.width;
    const double height = camera->preview.height;
    uint32_t cells[GRID * GRID] = {0};
    for (size_t i = 0; i < survey->fullest_count; i++) {
        motes_point at = motes_camera_project(
            camera, motes_widen(survey->motes[survey->fullest_first + i].position));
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
    const fitter f = {survey, malloc((survey->count + 1) * sizeof(double))};
    if (!f.scratch) {
        return MOTES_FAIL_MEMORY("the camera");
    }
    camera->preview = *preview;
    camera->focal_pixels = (double)preview->focal_length / FILM_WIDTH * preview->width;
    place(&f, camera);
    camera->top_speed = top_speed(&f);
    camera->density = typical_density(&f, camera);
    free(f.scratch);
    return MOTES_OK;
}
