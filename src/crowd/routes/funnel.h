/* The next corners of a route, from a table of exits. */
#ifndef MOTES_CROWD_ROUTES_FUNNEL_H
#define MOTES_CROWD_ROUTES_FUNNEL_H

#include "crowd/routes/navigator.h"

enum {
    MOTES_MOST_CORNERS = 4
};

typedef struct motes_corners {
    motes_vec3 points[MOTES_MOST_CORNERS];
    uint32_t count;
    bool ends; /* the last is the goal */
} motes_corners;

/* Pulls a string taut from the walker through the exits, and then moves its corners out from the
 * walls, by up to a few times `radius`. It adds to the navigator's work. */
motes_corners motes_find_corners(motes_navigator *nav, const uint8_t *exits, motes_nav_spot walker,
                                 motes_nav_spot goal, float radius);

/* Whether a straight walk leads to a point of the surface, and not to a floor above or below it. */
bool motes_is_in_sight(const motes_navigator *nav, motes_nav_spot from, motes_vec3 point,
                       uint32_t *work);

#endif
