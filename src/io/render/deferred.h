/* Lights a picture's G-buffer, and averages its samples into pixels. */
#ifndef MOTES_IO_RENDER_DEFERRED_H
#define MOTES_IO_RENDER_DEFERRED_H

#include "io/render/smoke.h"

/* Writes to `color` the light, with the share of mirrored glow as its fourth lane, and to the
 * fourth lane of `depths` the depth of each pixel's farthest surface. A G-buffer with no pixels
 * gives only sky. */
void motes_shade_gbuffer(const motes_world *world, const motes_framing *framing,
                         const motes_target *gbuffer, const motes_lights *lights,
                         const motes_smoke *smoke, motes_image color, motes_image depths);

#endif
