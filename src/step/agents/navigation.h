/* A world's walkable surface, and what it knows of the routes over that. */
#ifndef MOTES_STEP_AGENTS_NAVIGATION_H
#define MOTES_STEP_AGENTS_NAVIGATION_H

#include "crowd/routes/navigator.h"
#include "particles/progress.h"

#include <motes/navigation.h>

typedef struct motes_navigation {
    motes_navigation_def def;
    motes_navigator navigator; /* whose arrays follow this struct in its block */
    size_t block_size;
    uint32_t next_row;  /* the walker with whom the routing of the next step begins */
    uint64_t obstacles; /* a hash of those that the closed edges follow from, or 0 for unknown */
    uint32_t routes;    /* given out in the latest step */
} motes_navigation;

/* Where a walker is on the surface. Its triangle is MOTES_NAV_NONE if it is off it, or if a damaged
 * snapshot has put it there. `navigation` may be null. */
static inline motes_nav_spot motes_spot_of(const motes_navigation *navigation,
                                           const motes_pool *pool, size_t slot,
                                           motes_vec3 position) {
    motes_nav_spot spot = {MOTES_NAV_NONE, {0, 0}};
    if (navigation && (motes_progress(pool, slot) & MOTES_ON_SURFACE)) {
        const uint32_t triangle = motes_word_at(pool->column[MOTES_C_TRIANGLE], slot);
        spot.triangle = triangle < navigation->navigator.mesh->count ? triangle : MOTES_NAV_NONE;
        spot.at = xz_sub(xz_of(position), xz_of(navigation->def.position));
    }
    return spot;
}

#endif
