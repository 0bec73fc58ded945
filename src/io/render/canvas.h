/* A picture in the making. Its parts are drawn in this order:
 *   1. colliders and solid particles leave their surfaces and shadows, glowing particles their
 *      lamps, and smoke its puffs (props.c, raster.c, lamps.c);
 *   2. the smoke shades itself, and the surfaces are lit (smoke.c, shade.c);
 *   3. the smoke is laid over them, back to front (smoke.c);
 *   4. glowing particles add their light (glow.c);
 *   5. light becomes bytes (develop.c). */
#ifndef MOTES_IO_RENDER_CANVAS_H
#define MOTES_IO_RENDER_CANVAS_H

#include "base/quat.h"
#include "io/render/camera.h"
#include "io/util/array.h"

enum {
    MOTES_LAMP_GRID = 8
};

/* A particle as it is drawn. Each style reads only the fields that it needs. */
typedef struct motes_mote {
    uint64_t id;
    motes_vec3 position, velocity, draw_velocity, color;
    motes_quat orientation;
    float age, opacity, radius, full_radius;
} motes_mote;

/* What the eye sees at one sample. */
typedef struct motes_surface {
    motes_vec3 color;
    int8_t normal[3];
    bool is_mirror;
} motes_surface;

/* The nearest solid at each sample. */
typedef struct motes_depth_map {
    motes_lens lens;
    float *depths;           /* INFINITY for none; null if the picture has no solids */
    motes_surface *surfaces; /* null in the sun's */
} motes_depth_map;

/* The glowing particles in one cell of the stage. Until they are lit, `at` and `spread` are sums.
 */
typedef struct motes_lamp {
    motes_point at, color;
    double power, spread;
} motes_lamp;

/* The share of light that gets through the smoke, and the depth at which the smoke begins. */
typedef struct motes_haze {
    float clear, depth;
} motes_haze;

typedef struct motes_pixel {
    motes_vec3 light; /* linear; all but the glow */
    float depth;      /* of the farthest surface in it */
    float reflection; /* the share that it shows of the mirrored glow */
    motes_haze haze;
} motes_pixel;

typedef struct motes_canvas {
    const motes_camera *camera;
    motes_point sun; /* toward it */
    motes_depth_map seen, shadow;
    motes_point mirror_point, mirror_normal;
    float reflection; /* 0 if there is no mirror */

    motes_lamp lamps[MOTES_LAMP_GRID * MOTES_LAMP_GRID * MOTES_LAMP_GRID];
    size_t lamp_count; /* once they are lit */

    motes_array puffs;
    motes_lens haze_lens;
    motes_haze *haze; /* as the sun sees it; null with no smoke */

    motes_pixel *pixels;
    motes_vec3 *glow, *mirrored;
} motes_canvas;

static inline motes_vec3 motes_tint(motes_vec3 light, motes_vec3 color) {
    return vec3(light.x * color.x, light.y * color.y, light.z * color.z);
}

static inline motes_vec3 motes_narrow(motes_point p) {
    return vec3((float)p.x, (float)p.y, (float)p.z);
}

/* raster.c */
typedef struct motes_triangle {
    motes_point corners[3], normals[3]; /* normals of 0 make it flat */
    motes_vec3 color;
    bool is_wall; /* of a container: seen only from inside, and casting no shadow */
} motes_triangle;

void motes_draw_triangle(motes_canvas *canvas, const motes_triangle *triangle);
void motes_draw_ball(motes_canvas *canvas, const motes_mote *mote);
void motes_draw_chunk(motes_canvas *canvas, const motes_mote *mote);
void motes_draw_plane(motes_canvas *canvas, motes_point point, motes_point normal,
                      const motes_finish *finish);

/* props.c: the ground and the colliders, where they are in `world`. */
bool motes_has_props(const motes_scene *scene);
void motes_draw_props(motes_canvas *canvas, const motes_scene *scene, const motes_world *world);

struct motes_scene_collider;
typedef void motes_triangle_sink(void *context, const motes_triangle *triangle);
void motes_cut_collider(const struct motes_scene_collider *collider, const motes_collider_def *def,
                        motes_triangle_sink *sink, void *context);

/* lamps.c. `light` is radiance times the area that gives it. A null `normal` faces every way. */
void motes_feed_lamp(motes_canvas *canvas, motes_point at, motes_point light);
void motes_light_lamps(motes_canvas *canvas);
motes_vec3 motes_lamplight(const motes_canvas *canvas, motes_point at, const motes_point *normal);

/* shade.c. `tap`, from 0 to 3, picks which parts of the shadow's soft edge to sample. */
float motes_sunshine(const motes_canvas *canvas, motes_point at, int tap);
void motes_shade_surfaces(motes_canvas *canvas);

/* smoke.c. Errors: MEMORY. */
motes_status motes_add_puff(motes_canvas *canvas, const motes_mote *mote);
motes_status motes_shade_smoke(motes_canvas *canvas);
float motes_smoke_shadow(const motes_canvas *canvas, motes_point at);
void motes_draw_smoke(motes_canvas *canvas);

/* glow.c */
double motes_point_area(const motes_camera *camera); /* pixels that one with no radius would fill */
motes_vec3 motes_color_of_speed(const motes_camera *camera, motes_vec3 velocity);
void motes_gather_glow(motes_canvas *canvas, const motes_mote *mote);
void motes_draw_glow(motes_canvas *canvas, const motes_mote *mote);

/* develop.c: writes rows of 8-bit sRGB from the top. Errors: MEMORY. */
motes_status motes_develop(motes_canvas *canvas, uint8_t *picture);

#endif
