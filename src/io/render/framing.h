/* The viewpoint and exposure that suit a scene. */
#ifndef MOTES_IO_RENDER_FRAMING_H
#define MOTES_IO_RENDER_FRAMING_H

#include "io/render/camera.h"
#include "io/scene/render_settings.h"

typedef struct motes_framing {
    motes_render_settings settings;
    motes_camera camera;
    motes_point middle; /* what the camera looks at */
    double distance;    /* from the eye to `middle`, m */
    double reach;       /* around `middle`, m; shadows and lights cover this much */
    double top_speed;   /* m/s, which few particles exceed */
    double density;     /* particles a pixel in a typical part of the picture */
} motes_framing;

typedef struct motes_survey_sample {
    motes_vec3 position, velocity;
    float radius;
} motes_survey_sample;

typedef struct motes_survey {
    motes_survey_sample *samples; /* particles that stand for a whole sequence */
    size_t count;
    motes_survey_sample *peak; /* those of one moment when there were about the most */
    size_t peak_count;
    double weight; /* real particles for each one in `peak` */
} motes_survey;

/* Fills in whatever `settings` leaves open. Errors: MEMORY. */
motes_status motes_framing_fit(const motes_render_settings *settings, const motes_survey *survey,
                               motes_framing *framing);

/* Sets the picture's size in pixels, and keeps the horizontal field of view. */
void motes_framing_resize(motes_framing *framing, int width, int height);

/* Sets `middle`, `distance` and `reach`, once the camera has its place and size. */
void motes_framing_focus(motes_framing *framing, double distance);

/* Particles a pixel. Below it, those with no radius are drawn as larger dots. */
#define MOTES_SPARSE_DENSITY 0.02

/* The pixels that a glowing particle with no radius fills, so that a typical part of the picture
 * is well exposed. */
static inline double motes_point_area(const motes_framing *framing) {
    return 0.45 / fmax(framing->density, MOTES_SPARSE_DENSITY);
}

/* The radius in metres that has that area at `middle`. */
static inline float motes_point_radius(const motes_framing *framing) {
    return (float)(sqrt(motes_point_area(framing) / MOTES_PI) * framing->distance /
                   framing->camera.scale);
}

#endif
