/* Following a route from corner to corner. */
#ifndef MOTES_STEP_AGENTS_FOLLOWING_H
#define MOTES_STEP_AGENTS_FOLLOWING_H

#include "crowd/stature.h"
#include "step/agents/navigation.h"

enum {
    MOTES_REVIEW_PERIOD = 16 /* steps, at the most, between a walker's looks at its route */
};

/* Drops a corner once the next is in sight, and asks for a new route when the corners run out or
 * the walker has been pushed out of sight of the first. `is_on_corner` means that it can get no
 * nearer. */
void motes_review_route(const motes_navigation *navigation, const motes_pool *pool, size_t slot,
                        motes_nav_spot spot, bool is_on_corner);

#endif
