/* Renders the viewer's frames, in bounded time: with no shadows, lights or reflections, with chunks
 * as spheres, and with smoke unsorted at low resolution. */
#ifndef MOTES_IO_RENDER_REALTIME_H
#define MOTES_IO_RENDER_REALTIME_H

#include "io/render/framing.h"
#include "io/render/particles.h"

typedef struct motes_realtime motes_realtime;

typedef struct motes_realtime_frame {
    uint8_t *bytes;    /* blue, green, red and one unused, in rows from the top */
    float drawn_share; /* of the particles; under 1 if there is no time for all */
    bool is_settled;   /* false if drawing again would take a different share */
} motes_realtime_frame;

/* `framing` is the scene's own. The scene must outlive the renderer. Errors: MEMORY. */
motes_status motes_realtime_create(const motes_scene *scene, const motes_framing *framing,
                                   motes_realtime **renderer);
void motes_realtime_destroy(motes_realtime *renderer);

/* Draws through the camera of `view`. The frame's bytes last until the next call, and may be drawn
 * over. After a failure the renderer can only be destroyed. Errors: MEMORY. */
motes_status motes_realtime_draw(motes_realtime *renderer, const motes_world *world,
                                 const motes_framing *view, motes_draw_mode mode,
                                 motes_realtime_frame *frame);

#endif
