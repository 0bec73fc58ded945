/* The viewpoint and exposure of pictures. */
#ifndef MOTES_IO_RENDER_CAMERA_H
#define MOTES_IO_RENDER_CAMERA_H

#include "io/render/lens.h"
#include "io/scene/render_settings.h"

#include <motes/io/scene.h>

typedef struct motes_camera {
    motes_preview preview;
    motes_lens lens;
    motes_point middle; /* of the stage: the space around what it looks at */
    double reach;       /* of the stage, m */
    double top_speed;   /* drawn in the last colour */
    double density;     /* particles a pixel in a typical part of the picture */
} motes_camera;

/* Frames what the scene does in its first seconds, whichever frames are to be drawn. */
motes_status motes_camera_for_scene(const motes_scene *scene, motes_camera *camera);

/* Frames the particles as they are now. */
motes_status motes_camera_for_world(const motes_world *world, motes_camera *camera);

typedef struct motes_sighting {
    motes_vec3 position, velocity;
    float radius;
} motes_sighting;

typedef struct motes_survey {
    motes_sighting *seen; /* particles that stand for a whole sequence */
    size_t count;
    motes_sighting *crowd; /* those of one moment when there were about the most */
    size_t crowd_count;
    double weight; /* real particles for each of the crowd's */
} motes_survey;

/* Fills in whatever `preview` leaves open. Errors: MEMORY. */
motes_status motes_camera_fit(const motes_preview *preview, const motes_survey *survey,
                              motes_camera *camera);

#endif
