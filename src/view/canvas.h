/* The viewer's renderer. It runs on the CPU, so it needs no graphics driver, and bounds its own
 * work in a frame. A picture is drawn in this order:
 *   1. the sky and the colliders, which are kept while nothing moves (backdrop.c);
 *   2. solid particles, then smoke, then those that glow (particles.c);
 *   3. the smoke and a halo are laid over it, and light becomes bytes (canvas.c). */
#ifndef MOTES_VIEW_CANVAS_H
#define MOTES_VIEW_CANVAS_H

#include "view/loader.h"
#include "view/orbit.h"

enum {
    VIEW_COARSE = 4 /* pixels along each side of a cell of smoke or halo */
};

/* Linear blue, green and red, and a fourth number whose meaning depends on the layer. */
typedef float view_light __attribute__((vector_size(16)));

typedef struct view_layer {
    view_light *at;
    int width, height;
} view_layer;

typedef enum view_pass {
    VIEW_SOLIDS,
    VIEW_SMOKE,
    VIEW_GLOW,
    VIEW_PASSES
} view_pass;

typedef struct view_prop {
    motes_collider_def def; /* as it was last drawn */
    bool moves;
} view_prop;

typedef struct view_canvas {
    view_picture picture;
    view_layer backdrop, pixels; /* with depth */
    view_layer smoke;            /* colour times optical depth, and optical depth */
    view_layer veil;             /* light to add, and the share of the pixels' that gets through */
    view_layer halo;
    view_light *row; /* scratch: a row of pixels, and a row and a column of cells */

    const view_subject *subject;
    view_lens lens;
    motes_vec3 sun, sunlight, ambient; /* toward the sun, as seen from the eye */
    bool has_backdrop, has_smoke;
    view_prop *props;
    uint32_t prop_count;

    struct view_batch *batch;
    float shares[VIEW_PASSES]; /* of each pass's particles that there is time to draw */
    bool is_settled;           /* false if the shares have just changed */
} view_canvas;

/* Call it for each new subject, which must outlive its use. Zero the canvas before the first.
 * Errors: MEMORY. */
motes_status view_canvas_show(view_canvas *canvas, const view_subject *subject);

/* Fills `picture`, which is smaller than a very large window. Errors: MEMORY. */
motes_status view_canvas_draw(view_canvas *canvas, const view_orbit *orbit, int width, int height,
                              motes_draw_mode mode);
void view_canvas_release(view_canvas *canvas);

/* The stages of view_canvas_draw. */
motes_status view_draw_backdrop(view_canvas *canvas);
motes_status view_draw_particles(view_canvas *canvas, view_pass pass, motes_draw_mode mode);

static inline view_light view_light_of(motes_vec3 color, float fourth) {
    return (view_light){color.z, color.y, color.x, fourth};
}

static inline view_light *view_at(view_layer layer, int x, int y) {
    return &layer.at[(size_t)y * (size_t)layer.width + (size_t)x];
}

static inline size_t view_layer_bytes(view_layer layer) {
    return (size_t)layer.width * (size_t)layer.height * sizeof *layer.at;
}

/* The light that falls on a surface, for a unit normal as seen from the eye. */
static inline view_light view_shade(const view_canvas *canvas, motes_vec3 normal) {
    const float facing = motes_max(vec3_dot(normal, canvas->sun), 0);
    const float fill = 0.7F - 0.3F * normal.y - 0.3F * normal.z;
    return view_light_of(canvas->sunlight, 0) * facing + view_light_of(canvas->ambient, 0) * fill;
}

#endif
