/* Particles that give light. Each is a streak back along its velocity, which holds the same light
 * at any length. It goes no further back than the birth. */
#include "io/render/canvas.h"
#include "io/render/streak.h"

/* From rest to the top speed. */
static const motes_vec3 ramp[] = {{0.02F, 0.09F, 0.70F},
                                  {0.03F, 0.28F, 1.00F},
                                  {0.07F, 0.62F, 1.50F},
                                  {0.22F, 1.10F, 2.10F},
                                  {0.70F, 1.70F, 2.90F}};

/* For particles with no radius, whose brightness is automatic. */
static const double typical_light = 0.45;  /* what the camera's typical density is exposed to */
static const double sparse_density = 0.02; /* below it, they are drawn as larger dots */
static const double sparse_radius = 2;     /* pixels */

static const double least_disc = 1.5; /* pixels; a smaller one is shared among four */

motes_vec3 motes_color_of_speed(const motes_camera *camera, motes_vec3 velocity) {
    const size_t last = MOTES_COUNT_OF(ramp) - 1;
    const double share = camera->top_speed > 0 ? vec3_length(velocity) / camera->top_speed : 0.5;
    const double place = motes_clamp(share, 0, 0.999) * (double)last;
    const size_t stop = (size_t)place;
    return vec3_along(ramp[stop], vec3_sub(ramp[stop + 1], ramp[stop]),
                      (float)(place - (double)stop));
}

double motes_point_area(const motes_camera *camera) {
    return typical_light / fmax(camera->density, sparse_density);
}

/* The pixels that it would fill with its colour. */
static double coverage(const motes_camera *camera, const motes_mote *mote, double zoom) {
    const double radius = mote->radius * zoom;
    const double area =
        mote->full_radius > 0 ? MOTES_PI * radius * radius : motes_point_area(camera);
    return area * mote->opacity;
}

void motes_gather_glow(motes_canvas *canvas, const motes_mote *mote) {
    const motes_camera *camera = canvas->camera;
    const motes_point at = motes_widen(mote->position);
    const double zoom = motes_lens_zoom(&camera->lens, motes_lens_view(&camera->lens, at).z);
    if (zoom > 0) {
        motes_feed_lamp(
            canvas, at,
            motes_scaled(motes_widen(mote->color), coverage(camera, mote, zoom) / (zoom * zoom)));
    }
}

typedef struct brush {
    const motes_lens *lens;
    motes_vec3 *layer;
    const motes_pixel *pixels; /* what may hide it; null in the mirror */
    motes_vec3 color;
    double radius; /* pixels */
} brush;

static inline void add_light(const brush *b, int x, int y, double depth, float weight) {
    const size_t at = motes_pixel_at(b->lens, x, y);
    if (b->pixels) {
        const motes_pixel *pixel = &b->pixels[at];
        const bool is_in_smoke = depth * (1 - pixel->haze.clear) > pixel->haze.depth;
        weight *= (float)(depth < pixel->depth) * (is_in_smoke ? pixel->haze.clear : 1);
    }
    b->layer[at] = vec3_along(b->layer[at], b->color, weight);
}

static inline void dab(const brush *b, motes_point at, float weight) {
    const double radius = b->radius < least_disc ? 1 : b->radius;
    const motes_window window = motes_window_around(b->lens, at, radius);
    const double sharpness = 1 / (radius * radius);
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            const double share =
                b->radius < least_disc
                    ? (1 - fabs(x + 0.5 - at.x)) * (1 - fabs(y + 0.5 - at.y))
                    : 3 / MOTES_PI * sharpness * motes_softness(at, sharpness, x, y);
            add_light(b, x, y, at.z, weight * (float)share);
        }
    }
}

/* Narrows the shares of a streak in `span` to those between `low` and `high` on one axis. */
static void trim(double from, double change, double low, double high, double span[2]) {
    if (from < low || from > high || from + change < low || from + change > high) {
        const double one = (low - from) / change;
        const double other = (high - from) / change;
        span[0] = fmax(span[0], fmin(one, other));
        span[1] = fmin(span[1], fmax(one, other));
    }
}

static void stroke(brush b, const motes_camera *camera, const motes_mote *mote, motes_point from,
                   motes_point to) {
    const motes_point head = motes_lens_project(b.lens, from);
    const motes_point tail = motes_lens_project(b.lens, to);
    if (!(head.z > mote->radius && tail.z > mote->radius)) {
        return;
    }
    const double zoom = motes_lens_zoom(b.lens, head.z);
    const bool is_sparse = mote->full_radius == 0 && camera->density < sparse_density;
    b.radius = is_sparse ? sparse_radius : 1.5 * mote->radius * zoom; /* its edge is soft */
    const motes_point change = motes_along(tail, head, -1);
    double span[2] = {0, 1};
    trim(head.x, change.x, -b.radius - 1, b.lens->width + b.radius + 1, span);
    trim(head.y, change.y, -b.radius - 1, b.lens->height + b.radius + 1, span);
    const double shown = span[1] - span[0];
    /* In a dense picture streaks overlap, so fewer dabs of each look the same. */
    const double spacing = 0.9 + b.radius / 4 + camera->density / 12;
    const double length = shown * sqrt(change.x * change.x + change.y * change.y);
    const int dabs = shown > 0 ? 1 + (int)motes_clamp(length / spacing, 0, 16384) : 0;
    const double light = coverage(camera, mote, zoom) * shown;
    for (int i = 0; i < dabs; i++) {
        const double share = span[0] + shown * (i + 0.5) / dabs;
        dab(&b, motes_along(head, change, share), (float)(light / dabs));
    }
}

static motes_point reflect(const motes_canvas *canvas, motes_point at) {
    const double height =
        motes_dot(motes_along(at, canvas->mirror_point, -1), canvas->mirror_normal);
    return motes_along(at, canvas->mirror_normal, -2 * height);
}

void motes_draw_glow(motes_canvas *canvas, const motes_mote *mote) {
    const motes_camera *camera = canvas->camera;
    const double seconds = motes_streak_seconds(camera->preview.shutter, mote->age, mote->velocity,
                                                mote->draw_velocity);
    const motes_point head = motes_widen(mote->position);
    const motes_point tail = motes_along(head, motes_widen(mote->draw_velocity), -seconds);
    /* Along the line of sight, so that one that rests on a surface is not half lost in it. */
    const motes_point eye = camera->lens.eye;
    const double nearer = 0.002;
    stroke((brush){&camera->lens, canvas->glow, canvas->pixels, mote->color, 0}, camera, mote,
           motes_along(head, motes_along(eye, head, -1), nearer),
           motes_along(tail, motes_along(eye, tail, -1), nearer));
    if (canvas->reflection > 0) {
        stroke((brush){&camera->lens, canvas->mirrored, NULL, mote->color, 0}, camera, mote,
               reflect(canvas, head), reflect(canvas, tail));
    }
}
