/* What a scene may say about its pictures. */
#ifndef MOTES_IO_PREVIEW_H
#define MOTES_IO_PREVIEW_H

#include "io/common.h"

typedef struct motes_preview {
    uint32_t width, height;
    float exposure, shutter, focal_length;
    motes_vec3 position, target;
    bool has_position, has_target;
} motes_preview;

extern const motes_preview motes_default_preview;

#endif
