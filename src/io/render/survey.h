/* Samples particles, and fits a camera to them. */
#ifndef MOTES_IO_RENDER_SURVEY_H
#define MOTES_IO_RENDER_SURVEY_H

#include "io/render/framing.h"

#include <motes/io/scene.h>

/* Frames what the scene does in its first seconds, whichever frames are to be drawn. */
motes_status motes_framing_for_scene(const motes_scene *scene, motes_framing *framing);

/* Frames the particles as they are now. */
motes_status motes_framing_for_world(const motes_world *world, motes_framing *framing);

#endif
