/* Where births fall in a step during which their rate is not steady. */
#ifndef MOTES_STEP_EMIT_WARP_H
#define MOTES_STEP_EMIT_WARP_H

#include "objects/track.h"

enum {
    MOTES_WARP_LEGS = 16, /* with more keyframes in a step, it is cut evenly instead */
    MOTES_WARP_CUTS = 4   /* straight pieces for each leg */
};

/* The part of a step in which an emitter is between its `start` and `stop`. */
typedef struct motes_interval {
    double first, last; /* as shares of the step */
    double from, to;    /* the same, in the world's time */
} motes_interval;

/* Takes the moment that a birth would have at a steady rate to its true one, by straight pieces. */
typedef struct motes_warp {
    uint32_t count; /* of points; 0 changes no moment */
    float steady[MOTES_WARP_LEGS * MOTES_WARP_CUTS + 1];
    float moment[MOTES_WARP_LEGS * MOTES_WARP_CUTS + 1];
} motes_warp;

/* For births that follow the keyframes of a rate, or the distance along those of a position.
 * `track` may be null. */
void motes_warp_init(motes_warp *warp, const motes_track *track, motes_interval window);

/* Replaces steady moments, which must be in rising order, with the true ones. */
void motes_warp_apply(const motes_warp *warp, float *moments, uint32_t count);

/* The inverse of motes_warp_apply. */
float motes_warp_undo(const motes_warp *warp, float moment);

#endif
