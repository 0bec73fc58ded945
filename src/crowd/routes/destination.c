#include "crowd/routes/destination.h"

#include "geometry/navmesh/locate.h"

motes_destination motes_find_destination(motes_navigator *nav, const motes_stature *stature,
                                         uint32_t region, motes_vec3 goal) {
    /* A goal may be given at the height of the feet, the centre or the waist. */
    const motes_nav_query query = {
        .at = xz_of(goal),
        .heights = {goal.y - stature->gait.height * 0.6f, goal.y + stature->step_height},
        .limit = INFINITY};
    motes_nav_query any = query;
    motes_nav_locate(nav->mesh, &any, UINT32_MAX);
    nav->work += any.work;
    const bool is_found = any.found.triangle != MOTES_NAV_NONE;
    const bool is_on_surface =
        is_found && xz_distance(any.found.at, query.at) <= motes_surface_margin(stature);
    if (is_found && nav->regions[any.found.triangle] == region) {
        return (motes_destination){any.found, is_on_surface};
    }
    motes_nav_query own = query;
    own.regions = nav->regions;
    own.region = region;
    if (!motes_nav_locate(nav->mesh, &own, nav->region_sizes[region])) {
        for (uint32_t i = 0; i < nav->region_sizes[region]; i++) {
            motes_nav_consider(nav->mesh, &own, nav->members[region + i]);
        }
    }
    nav->work += own.work;
    if (own.found.triangle == MOTES_NAV_NONE) { /* so far off that its distance overflows */
        const uint32_t first = nav->members[region];
        own.found = (motes_nav_spot){first, motes_nav_middle(&nav->mesh->triangles[first])};
    }
    return (motes_destination){own.found,
                               is_on_surface && own.limit <= any.limit + stature->radius / 2};
}
