/* The rasteriser: triangles, spheres and planes against a depth buffer. */
#ifndef MOTES_IO_RENDER_RASTER_H
#define MOTES_IO_RENDER_RASTER_H

#include "io/render/shading.h"

#define MOTES_LEAST_SPHERE 0.75F /* pixels of radius; a smaller one could fall between them */

typedef struct motes_surface {
    int8_t normal[3]; /* in view space, times 127 */
    bool is_mirror;
} motes_surface;

/* What is drawn on. It is of one of three kinds:
 *   forward     `pixels` and `lighting`: surfaces are lit as they are drawn;
 *   G-buffer    `pixels` and `surfaces`: they keep their own colour, to be lit later;
 *   shadow map  `depths` alone. */
typedef struct motes_target {
    motes_camera camera;
    motes_float4 *pixels; /* colour, and depth: INFINITY where nothing is drawn */
    float *depths;
    motes_surface *surfaces;
    const motes_lighting *lighting;
    struct motes_target *shadow_map; /* if not null, triangles are drawn in it too */
    int rows_above, rows_below;      /* that triangles and particles leave alone, for other bands */
    int64_t work_left;               /* pixels that particles may still touch */

    /* The first plane drawn that reflects. `reflection` is 0 if there is none. */
    motes_point mirror_point, mirror_normal;
    float reflection;
} motes_target;

static inline motes_image motes_target_image(const motes_target *target) {
    return (motes_image){target->pixels, target->camera.width, target->camera.height};
}

static inline motes_rect motes_target_rect(const motes_target *target, motes_vec3 at,
                                           float radius) {
    return motes_rect_within(target->camera.width, target->rows_above,
                             target->camera.height - target->rows_below, at, radius);
}

/* Takes the pixels around a particle from `work_left`, and gives none once that has run out. */
static inline motes_rect motes_target_spend(motes_target *target, motes_rect rect) {
    target->work_left -= 3 + (rect.right - rect.left) * (rect.bottom - rect.top);
    return target->work_left > 0 ? rect : (motes_rect){0};
}

/* Normals of 0 make it flat. The wall of a container is seen only from inside, and casts no
 * shadow. */
void motes_draw_triangle(motes_target *target, const motes_vec3 corners[3],
                         const motes_vec3 normals[3], motes_float4 color, bool is_container);

/* `centre` and `radius` are in pixels, and `thickness` is the radius in metres. */
void motes_draw_sphere(motes_target *target, motes_vec3 centre, float radius, float thickness,
                       motes_float4 color);

/* It is not seen from its solid side, so that the near walls of a pen hide nothing. On a forward
 * target, which has no shadows to show distances by, it has a grid. */
void motes_draw_plane(motes_target *target, motes_point point, motes_point normal,
                      const motes_collider_look *look);

/* The share of sunlight at a point, from four texels around it. `pattern`, from 0 to 3, picks which
 * four. An empty shadow map gives 1. */
float motes_sample_shadow(const motes_target *shadow_map, motes_point at, int pattern);

#endif
