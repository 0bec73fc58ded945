/* What a scene may say about its pictures. */
#ifndef MOTES_IO_SCENE_RENDER_SETTINGS_H
#define MOTES_IO_SCENE_RENDER_SETTINGS_H

#include "io/util/common.h"

#include <motes/io/display.h>

/* How an emitter's particles are drawn. */
typedef struct motes_look {
    uint32_t style; /* a motes_style */
    float brightness;
} motes_look;

/* How a collider is drawn. */
typedef struct motes_finish {
    uint32_t visible;
    motes_vec3 color;
    float reflection;
} motes_finish;

typedef struct motes_preview {
    uint32_t width, height;
    float exposure, shutter, bloom, focal_length;
    motes_vec3 background, horizon;
    motes_vec3 sun, sunlight, ambient;
    float ground_height;
    motes_finish ground;
    motes_vec3 position, target;
    bool has_position, has_target;
} motes_preview;

extern const motes_preview motes_default_preview;

#endif
