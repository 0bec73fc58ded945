#include "step/agents/following.h"

#include "crowd/routes/funnel.h"

/* A line is traced only if it is likely to matter: to the next corner from within this many metres
 * of the first, and to the first from beside a wall. */
#define NEAR_CORNER 8.0f
#define NEAR_WALL 0.1f

void motes_review_route(const motes_navigation *navigation, const motes_pool *pool, size_t slot,
                        motes_nav_spot spot, bool is_on_corner) {
    const motes_navigator *nav = &navigation->navigator;
    float *const *corners = pool->column + MOTES_C_CORNERS;
    const uint32_t progress = motes_progress(pool, slot),
                   count = (progress & MOTES_CORNER_COUNT) / MOTES_ONE_CORNER;
    const motes_vec3 first = VEC3_AT(corners, slot);
    uint32_t work = 0;
    if (count > 1 && (is_on_corner || xz_distance(xz_of(first), spot.at) < NEAR_CORNER) &&
        motes_is_in_sight(nav, spot, VEC3_AT(corners + 3, slot), &work)) {
        for (size_t c = 0; c < (size_t)3 * (MOTES_ROUTE_CORNERS - 1); c++) {
            corners[c][slot] = corners[c + 3][slot];
        }
        const bool runs_out = count == 2 && !(progress & MOTES_ROUTE_ENDS);
        motes_change_progress(pool, slot, MOTES_CORNER_COUNT | (runs_out ? MOTES_IS_ROUTED : 0),
                              (count - 1) * MOTES_ONE_CORNER);
        return;
    }
    const bool is_last = count == 1 && (progress & MOTES_ROUTE_ENDS);
    if (is_on_corner && !is_last) {
        motes_change_progress(pool, slot, MOTES_IS_ROUTED, 0);
    } else if (pool->column[MOTES_C_CLEARANCE][slot] < NEAR_WALL &&
               !motes_is_in_sight(nav, spot, first, &work)) {
        motes_change_progress(pool, slot, MOTES_IS_ROUTED | MOTES_ROUTE_ENDS, 0);
    }
}
