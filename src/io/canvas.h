/* Gathers the light of particles and develops it into a picture. Sums are taken in the order of the
 * particles, and with no help from libm, so the pixels are the same on every machine. */
#ifndef MOTES_IO_CANVAS_H
#define MOTES_IO_CANVAS_H

#include "io/camera.h"

typedef struct motes_canvas motes_canvas;

/* `camera` must outlive the canvas. Errors: MEMORY. */
motes_status motes_canvas_create(const motes_camera *camera, motes_canvas **canvas);
void motes_canvas_destroy(motes_canvas *canvas);

void motes_canvas_add(motes_canvas *canvas, const motes_mote *motes, size_t count);

/* Call it once. Returns rows of 8-bit RGB from the top, which the canvas owns. */
const uint8_t *motes_canvas_develop(motes_canvas *canvas);

#endif
