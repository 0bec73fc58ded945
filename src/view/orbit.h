/* A camera that circles a point, with y up. */
#ifndef MOTES_VIEW_ORBIT_H
#define MOTES_VIEW_ORBIT_H

#include "io/render/framing.h"
#include "view/window.h"

typedef struct view_orbit {
    motes_framing framing; /* the scene's own */
    motes_point target;
    double distance, yaw, pitch;
} view_orbit;

view_orbit view_orbit_of(const motes_framing *framing);
void view_orbit_move(view_orbit *orbit, view_input drag);

/* The scene's framing as seen from the orbit, in a picture of that size. */
motes_framing view_orbit_framing(const view_orbit *orbit, int width, int height);

#endif
