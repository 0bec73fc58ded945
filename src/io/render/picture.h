/* Renders one frame at full quality, with shadows, lights, reflections and sorted smoke. */
#ifndef MOTES_IO_RENDER_PICTURE_H
#define MOTES_IO_RENDER_PICTURE_H

#include "io/render/framing.h"
#include "io/render/particles.h"

/* Asked before each batch of particles. Any status but MOTES_OK ends the rendering. */
typedef motes_status motes_cancel_check(const void *user);

/* Writes three bytes a pixel, blue first, in rows from the top. Errors: MEMORY. */
motes_status motes_render_picture(const motes_framing *framing, const motes_particle_source *source,
                                  motes_cancel_check *check, const void *user, uint8_t *bytes);

#endif
