/* A walkable surface: triangles that know their neighbours, and a grid that finds them. Everything
 * is in the surface's own frame. */
#ifndef MOTES_GEOMETRY_NAVMESH_NAVMESH_H
#define MOTES_GEOMETRY_NAVMESH_NAVMESH_H

#include "kernels/walkers.h"

#define MOTES_NAV_NONE UINT32_MAX

/* Square cells, which list the triangles that overlap them. */
typedef struct motes_nav_grid {
    motes_xz origin;
    float cell;
    uint32_t width, depth;
    uint32_t *starts; /* of each cell's items, x fastest, and the end of the last's */
    uint32_t *items;
    uint32_t item_count;
} motes_nav_grid;

typedef struct motes_navmesh {
    motes_nav_triangle *triangles;
    uint32_t count, capacity;
    float skin; /* well above the rounding of any point on it, m */
    motes_nav_grid grid;
} motes_navmesh;

typedef struct motes_nav_spot {
    uint32_t triangle;
    motes_xz at;
} motes_nav_spot;

static inline uint32_t motes_next_corner(uint32_t k) {
    return k == 2 ? 0 : k + 1;
}

static inline motes_xz motes_left_end(const motes_nav_triangle *t, uint32_t edge) {
    return xz_of(t->corners[edge]);
}

static inline motes_xz motes_right_end(const motes_nav_triangle *t, uint32_t edge) {
    return xz_of(t->corners[motes_next_corner(edge)]);
}

static inline motes_xz motes_nav_middle(const motes_nav_triangle *t) {
    return xz_scale(xz_of(vec3_add(vec3_add(t->corners[0], t->corners[1]), t->corners[2])),
                    1.0f / 3);
}

static inline motes_vec3 motes_nav_point(const motes_navmesh *mesh, motes_nav_spot spot) {
    return xz_at_height(spot.at, motes_height_in(&mesh->triangles[spot.triangle], spot.at));
}

#endif
