/* The viewpoint and exposure of pictures. Only +, -, *, / and sqrt go into them, so that they are
 * the same on every machine. */
#ifndef MOTES_IO_CAMERA_H
#define MOTES_IO_CAMERA_H

#include "io/preview.h"

#include <motes/io/scene.h>

typedef struct motes_mote {
    motes_vec3 position, velocity;
    float age; /* not filled in a survey */
} motes_mote;

typedef struct motes_point {
    double x, y, z;
} motes_point;

typedef struct motes_camera {
    motes_preview preview;
    motes_point eye, right, up, forward;
    double focal_pixels;
    double top_speed; /* drawn in the last colour */
    double density;   /* particles a pixel in a typical part of the picture */
} motes_camera;

/* Frames what the scene does in its first seconds, whichever frames are to be drawn. */
motes_status motes_camera_for_scene(const motes_scene *scene, motes_camera *camera);

/* Frames the particles as they are now. */
motes_status motes_camera_for_world(const motes_world *world, motes_camera *camera);

/* Particles that stand for a whole sequence, as snapshots one after another. */
typedef struct motes_survey {
    motes_mote *motes;
    size_t count;
    size_t fullest_first, fullest_count; /* the snapshot with the most particles */
    double weight;                       /* real particles for each of that snapshot's */
} motes_survey;

/* Fills in whatever `preview` leaves open. Errors: MEMORY. */
motes_status motes_camera_fit(const motes_preview *preview, const motes_survey *survey,
                              motes_camera *camera);

static inline motes_point motes_widen(motes_vec3 v) {
    return (motes_point){v.x, v.y, v.z};
}

static inline motes_point motes_along(motes_point from, motes_point direction, double distance) {
    return (motes_point){from.x + distance * direction.x, from.y + distance * direction.y,
                         from.z + distance * direction.z};
}

static inline double motes_dot(motes_point a, motes_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Gives x and y in pixels from the top left corner, and z as depth, which is above 0 in front. */
static inline motes_point motes_camera_project(const motes_camera *camera, motes_point point) {
    motes_point offset = motes_along(point, camera->eye, -1);
    double depth = motes_dot(offset, camera->forward);
    double scale = depth > 0 ? camera->focal_pixels / depth : 0;
    return (motes_point){0.5 * camera->preview.width + scale * motes_dot(offset, camera->right),
                         0.5 * camera->preview.height - scale * motes_dot(offset, camera->up),
                         depth};
}

#endif
