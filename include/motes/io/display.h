/* What a scene says of its looks, for a renderer of your own. Link motes::io.
 * Colours are linear RGB. */
#ifndef MOTES_IO_DISPLAY_H
#define MOTES_IO_DISPLAY_H

#include <motes/collider.h>
#include <motes/io/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The scene's `camera` and `preview`, with whatever they leave open filled in. */
typedef struct motes_display {
    uint32_t size;
    motes_vec3 eye, target;
    float focal_length; /* mm, on film 36 mm wide */
    float exposure, shutter, bloom;
    motes_vec3 background, horizon;
    motes_vec3 sun; /* toward it, of any length */
    motes_vec3 sunlight, ambient;
    uint32_t has_ground; /* 1 if a floor is drawn that is no collider */
    float ground_height;
    motes_vec3 ground_color;
    float top_speed;    /* m/s, which few particles exceed */
    float point_radius; /* m; gives glowing particles that have no radius a good brightness */
} motes_display;

/* It steps a thinned copy of the scene through its first seconds, so call it once.
 * Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_scene_get_display(const motes_scene *scene, motes_display *display);

typedef enum motes_style {
    MOTES_STYLE_AUTO = 0,   /* only in a scene's text: loading picks one of the others */
    MOTES_STYLE_SPEED = 1,  /* gives light, coloured by its speed */
    MOTES_STYLE_GLOW = 2,   /* gives light of its own colour */
    MOTES_STYLE_SMOKE = 3,  /* a soft puff that hides what is behind it */
    MOTES_STYLE_SPHERE = 4, /* solid, as is a visible collider */
    MOTES_STYLE_CHUNK = 5,  /* solid and angular, and shows its orientation */
    MOTES_STYLE_HIDDEN = 6
} motes_style;

typedef struct motes_appearance {
    uint32_t size;
    uint32_t style;   /* a motes_style */
    motes_vec3 color; /* a collider's, or what an emitter's particles' are multiplied by */
} motes_appearance;

/* Of an emitter or collider. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_scene_get_appearance(const motes_scene *scene, uint64_t handle,
                                                  motes_appearance *appearance);

/* The collider at `place` in the scene's list, or {0} beyond the last. */
MOTES_API motes_collider motes_scene_collider_at(const motes_scene *scene, uint32_t place);

/* motes_collider_tessellate for one of the scene's colliders, as it is now in `world`.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_scene_tessellate(const motes_scene *scene, const motes_world *world,
                                              motes_collider collider,
                                              motes_triangle_callback *callback, void *user);

#ifdef __cplusplus
}
#endif
#endif
