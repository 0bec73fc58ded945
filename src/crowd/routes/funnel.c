/* The funnel algorithm of Lee and Preparata (1984), in the form that starts again from each corner.
 */
#include "crowd/routes/funnel.h"

#include "geometry/navmesh/trace.h"

/* A walker passes a corner on its left this many radii off, and one on its right only so many. So
 * two that meet in a doorway each keep to the right. */
#define LEFT_BERTH 1.75f
#define RIGHT_BERTH 0.25f

enum {
    MOST_BENDS = MOTES_MOST_CORNERS + 1, /* the last only shows which way the one before turns */
    MOST_PORTALS = 512
};

/* One side of the funnel ends at a corner of the triangle that it was found in. */
typedef struct side {
    motes_nav_spot end;
    uint32_t portals; /* before that triangle */
} side;

typedef struct string {
    motes_nav_spot bends[MOST_BENDS + 1];
    uint32_t count;
    bool ends;
} string;

bool motes_is_in_sight(const motes_navigator *nav, motes_nav_spot from, motes_vec3 point,
                       uint32_t *work) {
    const motes_nav_trace trace = motes_nav_trace_line(nav->mesh, nav->closed, from, xz_of(point));
    *work += trace.crossed;
    return trace.edge == MOTES_NAV_NONE &&
           fabsf(motes_nav_point(nav->mesh, trace.end).y - point.y) <= 0.05f + 64 * nav->mesh->skin;
}

/* Narrows the funnel from `apex` until one side crosses the other, and returns that other. The goal
 * has MOTES_NAV_NONE portals. */
static side next_bend(motes_navigator *nav, const uint8_t *exits, side apex, motes_nav_spot goal) {
    side sides[2] = {apex, apex};
    uint32_t index = apex.end.triangle;
    for (uint32_t portals = apex.portals;; portals++) {
        const motes_nav_triangle *t = &nav->mesh->triangles[index];
        const uint32_t exit = exits[index];
        const bool is_last = exit >= MOTES_AT_GOAL;
        motes_xz ends[2] = {is_last ? goal.at : motes_left_end(t, exit),
                            is_last ? goal.at : motes_right_end(t, exit)};
        const uint32_t beyond = is_last ? index : t->links[exit] / 4;
        nav->work++;
        for (int s = 0; s < 2; s++) {
            const float inward = s == 0 ? 1.0f : -1.0f;
            /* Neighbours' corners agree only to within the skin. */
            const motes_xz off = xz_sub(ends[s], apex.end.at);
            ends[s] = fabsf(off.x) + fabsf(off.z) < 8 * nav->mesh->skin ? apex.end.at : ends[s];
            const motes_xz way = xz_sub(ends[s], apex.end.at);
            if (inward * xz_cross(xz_sub(sides[s].end.at, apex.end.at), way) < 0) {
                continue;
            }
            if (inward * xz_cross(xz_sub(sides[1 - s].end.at, apex.end.at), way) > 0) {
                return sides[1 - s];
            }
            sides[s] = (side){{beyond, ends[s]}, portals + 1};
        }
        if (is_last) {
            return (side){goal, MOTES_NAV_NONE};
        }
        if (portals >= MOST_PORTALS) {
            return sides[sides[1].portals > sides[0].portals];
        }
        index = beyond;
    }
}

static motes_nav_spot just_inside(const motes_navmesh *mesh, motes_nav_spot corner) {
    const motes_xz inward = xz_sub(motes_nav_middle(&mesh->triangles[corner.triangle]), corner.at);
    corner.at =
        xz_along(corner.at, inward, motes_min((0.01f + 64 * mesh->skin) / xz_length(inward), 0.5f));
    return corner;
}

static bool sees(motes_navigator *nav, motes_nav_spot from, motes_nav_spot to) {
    return motes_is_in_sight(nav, from, motes_nav_point(nav->mesh, to), &nav->work);
}

/* The first bend is the walker. The search chose its triangles by rough distances, so the string
 * may catch on a corner that is no wall's. Such a bend is dropped. */
static string pull_string(motes_navigator *nav, const uint8_t *exits, motes_nav_spot walker,
                          motes_nav_spot goal) {
    string s = {{walker}, 1, false};
    side apex = {walker, 0};
    while (!s.ends && s.count <= MOTES_MOST_CORNERS + 1 && apex.portals <= MOST_PORTALS) {
        apex = next_bend(nav, exits, apex, goal);
        s.ends = apex.portals == MOTES_NAV_NONE;
        const motes_nav_spot bend = s.ends ? goal : just_inside(nav->mesh, apex.end);
        s.count -= s.count > 1 && sees(nav, s.bends[s.count - 2], bend);
        s.bends[s.count++] = bend;
    }
    return s;
}

/* Moves a bend to the outside of its turn, by at most its share of the room there. */
static motes_nav_spot give_berth(motes_navigator *nav, const motes_nav_spot bend[3], float radius) {
    const motes_xz in = xz_unit(xz_sub(bend[1].at, bend[0].at)),
                   out = xz_unit(xz_sub(bend[2].at, bend[1].at));
    const bool turns_right = xz_cross(in, out) > 0;
    const motes_xz outward =
        xz_unit(xz_along(xz_sub(in, out), xz_right(xz_add(in, out)), turns_right ? -1.0f : 1.0f));
    const float all = (LEFT_BERTH + RIGHT_BERTH) * radius;
    const motes_nav_trace room =
        motes_nav_trace_line(nav->mesh, nav->closed, bend[1], xz_along(bend[1].at, outward, all));
    const float share = (turns_right ? RIGHT_BERTH : LEFT_BERTH) / (LEFT_BERTH + RIGHT_BERTH);
    const motes_nav_trace moved =
        motes_nav_trace_line(nav->mesh, nav->closed, bend[1],
                             xz_along(bend[1].at, xz_sub(room.end.at, bend[1].at), share));
    nav->work += room.crossed + moved.crossed;
    return moved.end;
}

motes_corners motes_find_corners(motes_navigator *nav, const uint8_t *exits, motes_nav_spot walker,
                                 motes_nav_spot goal, float radius) {
    const string s = pull_string(nav, exits, walker, goal);
    motes_corners corners = {.ends = s.ends && s.count <= MOTES_MOST_CORNERS + 1};
    motes_nav_spot last = walker;
    for (uint32_t b = 1; b < s.count && b <= MOTES_MOST_CORNERS; b++) {
        const motes_nav_spot wide =
            b + 1 < s.count ? give_berth(nav, &s.bends[b - 1], radius) : s.bends[b];
        last = b + 1 < s.count && sees(nav, last, wide) ? wide : s.bends[b];
        corners.points[corners.count++] = motes_nav_point(nav->mesh, last);
    }
    return corners;
}
