#include "geometry/navmesh/trace.h"

enum {
    MOST_CROSSED = 1024, /* a line through a corner might otherwise go round it for ever */
    MOST_SLIDES = 3,
    MOST_NEARBY = 24
};

motes_nav_trace motes_nav_trace_line(const motes_navmesh *mesh, const uint8_t *closed,
                                     motes_nav_spot from, motes_xz to) {
    uint32_t index = from.triangle, entry = MOTES_NAV_NONE;
    for (uint32_t crossed = 1;; crossed++) {
        const motes_nav_triangle *t = &mesh->triangles[index];
        uint32_t exit = MOTES_NAV_NONE;
        float share = INFINITY;
        for (uint32_t k = 0; k < 3; k++) {
            const float after = motes_side_of(t, k, to);
            if (after < 0 && k != entry) {
                const float before = motes_max(motes_side_of(t, k, from.at), 0);
                const float reached = before / (before - after);
                exit = reached < share ? k : exit;
                share = motes_min(reached, share);
            }
        }
        if (exit == MOTES_NAV_NONE) {
            return (motes_nav_trace){{index, to}, MOTES_NAV_NONE, crossed};
        }
        const uint32_t link = t->links[exit];
        if (link == MOTES_NAV_NONE || (closed && closed[index] >> exit & 1) ||
            crossed == MOST_CROSSED) {
            const motes_xz hit = xz_along(from.at, xz_sub(to, from.at), share);
            return (motes_nav_trace){
                {index, xz_on_segment(motes_left_end(t, exit), motes_right_end(t, exit), hit)},
                exit,
                crossed};
        }
        index = link / 4;
        entry = link % 4;
    }
}

motes_nav_spot motes_nav_slide(const motes_navmesh *mesh, motes_nav_spot from, motes_xz to) {
    for (int slide = 0; slide < MOST_SLIDES; slide++) {
        const motes_nav_trace trace = motes_nav_trace_line(mesh, NULL, from, to);
        from = trace.end;
        if (trace.edge == MOTES_NAV_NONE) {
            break;
        }
        const motes_nav_triangle *t = &mesh->triangles[from.triangle];
        const motes_xz left = motes_left_end(t, trace.edge);
        const motes_xz inward = xz_right(xz_unit(xz_sub(motes_right_end(t, trace.edge), left)));
        to = xz_along(to, inward, mesh->skin - xz_dot(xz_sub(to, left), inward));
    }
    return from;
}

typedef struct wall_search {
    uint32_t queue[MOST_NEARBY], count;
    float clearance;
    float gaps[2];
    motes_xz *walls;
} wall_search;

static void keep_wall(wall_search *s, motes_xz inward, float gap) {
    const motes_xz wall = xz_scale(inward, gap);
    if (gap < s->gaps[0]) {
        s->gaps[1] = s->gaps[0];
        s->walls[1] = s->walls[0];
        s->gaps[0] = gap;
        s->walls[0] = wall;
    } else if (gap < s->gaps[1]) {
        s->gaps[1] = gap;
        s->walls[1] = wall;
    }
}

/* False if there is no room for it. */
static bool visit_later(wall_search *s, uint32_t triangle) {
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->queue[i] == triangle) {
            return true;
        }
    }
    if (s->count == MOST_NEARBY) {
        return false;
    }
    s->queue[s->count++] = triangle;
    return true;
}

float motes_nav_walls(const motes_navmesh *mesh, motes_nav_spot spot, float range,
                      motes_xz walls[2]) {
    /* It looks this many times farther, so that the next few steps need not look at all. */
    const float foresight = 32;
    wall_search s;
    s.queue[0] = spot.triangle;
    s.count = 1;
    s.clearance = foresight * range;
    s.gaps[0] = s.gaps[1] = range;
    s.walls = walls;
    walls[0] = walls[1] = xz(0, 0);
    for (uint32_t next = 0; next < s.count; next++) {
        const motes_nav_triangle *t = &mesh->triangles[s.queue[next]];
        for (uint32_t k = 0; k < 3; k++) {
            const motes_xz left = motes_left_end(t, k), way = xz_sub(motes_right_end(t, k), left);
            const motes_xz offset = xz_sub(spot.at, left);
            const float along = xz_dot(offset, way), squared = xz_dot(way, way),
                        across = xz_cross(way, offset);
            const float beyond = along - motes_min(motes_max(along, 0), squared),
                        reach = motes_max(s.clearance, range);
            const float scaled = across * across + beyond * beyond;
            if (!(scaled < reach * reach * squared) ||
                (t->links[k] != MOTES_NAV_NONE && visit_later(&s, t->links[k] / 4))) {
                continue;
            }
            const float distance = sqrtf(scaled / squared);
            s.clearance = motes_min(distance, s.clearance);
            if (t->links[k] == MOTES_NAV_NONE && distance < range && along >= 0 &&
                along <= squared) {
                const motes_xz inward = xz_right(xz_unit(way));
                if (xz_dot(offset, inward) > -mesh->skin) {
                    keep_wall(&s, inward, motes_max(distance, mesh->skin));
                }
            }
        }
    }
    return s.clearance;
}
