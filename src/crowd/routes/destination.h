/* Where on the walkable surface a walker's goal lies. */
#ifndef MOTES_CROWD_ROUTES_DESTINATION_H
#define MOTES_CROWD_ROUTES_DESTINATION_H

#include "crowd/routes/navigator.h"
#include "crowd/stature.h"

typedef struct motes_destination {
    motes_nav_spot spot; /* the nearest that the walker can reach */
    bool is_goal;        /* false if the goal is off the surface, or cut off */
} motes_destination;

/* For a walker in `region`. It adds to the navigator's work. */
motes_destination motes_find_destination(motes_navigator *nav, const motes_stature *stature,
                                         uint32_t region, motes_vec3 goal);

#endif
