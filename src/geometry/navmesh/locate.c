#include "geometry/navmesh/locate.h"

#include "geometry/navmesh/cells.h"

static motes_xz nearest_in(const motes_nav_triangle *t, motes_xz point, float skin) {
    motes_xz nearest = point;
    float least = INFINITY;
    for (uint32_t k = 0; k < 3; k++) {
        if (motes_side_of(t, k, point) < 0) {
            const motes_xz on_edge =
                xz_on_segment(motes_left_end(t, k), motes_right_end(t, k), point);
            const motes_xz offset = xz_sub(on_edge, point);
            nearest = xz_dot(offset, offset) < least ? on_edge : nearest;
            least = motes_min(xz_dot(offset, offset), least);
        }
    }
    if (least == INFINITY) {
        return point;
    }
    /* A line to a point right on a wall might not get there. */
    const motes_xz inward = xz_sub(motes_nav_middle(t), nearest);
    return xz_along(nearest, inward, motes_min(16 * skin / xz_length(inward), 0.5f));
}

void motes_nav_consider(const motes_navmesh *mesh, motes_nav_query *query, uint32_t triangle) {
    query->work++;
    if (query->regions && query->regions[triangle] != query->region) {
        return;
    }
    const motes_nav_spot spot = {triangle,
                                 nearest_in(&mesh->triangles[triangle], query->at, mesh->skin)};
    const float y = motes_nav_point(mesh, spot).y;
    const float outside = motes_max(motes_max(query->heights.min - y, y - query->heights.max), 0);
    const float remoteness = xz_distance(spot.at, query->at) + outside / 2;
    if (remoteness < query->limit && !(query->is_strict && outside > 0)) {
        query->limit = remoteness;
        query->found = spot;
    }
}

static void consider_row(const motes_navmesh *mesh, motes_nav_query *query, uint32_t x,
                         uint32_t last_x, uint32_t z) {
    query->work++;
    MOTES_FOR_NAV_ROW(triangle, &mesh->grid, x, last_x, z) {
        motes_nav_consider(mesh, query, *triangle);
    }
}

/* Adds a ring of cells to those that have been seen. */
static void widen(const motes_navmesh *mesh, motes_nav_query *query, motes_nav_cells *seen) {
    const motes_nav_cells old = *seen;
    *seen = (motes_nav_cells){old.x - (old.x > 0), old.z - (old.z > 0),
                              old.last_x + (old.last_x + 1 < mesh->grid.width),
                              old.last_z + (old.last_z + 1 < mesh->grid.depth)};
    for (uint32_t z = seen->z; z <= seen->last_z; z++) {
        if (z < old.z || z > old.last_z) {
            consider_row(mesh, query, seen->x, seen->last_x, z);
            continue;
        }
        if (seen->x < old.x) {
            consider_row(mesh, query, seen->x, seen->x, z);
        }
        if (seen->last_x > old.last_x) {
            consider_row(mesh, query, seen->last_x, seen->last_x, z);
        }
    }
}

/* The least distance to any cell that has not been seen. */
static float distance_to_unseen(const motes_nav_grid *grid, const motes_nav_cells *seen,
                                motes_xz point) {
    const motes_xz p = xz_scale(xz_sub(point, grid->origin), 1 / grid->cell);
    const motes_xz outside = {motes_max(motes_max(-p.x, p.x - (float)grid->width), 0),
                              motes_max(motes_max(-p.z, p.z - (float)grid->depth), 0)};
    const float x =
        motes_min(seen->x > 0 ? p.x - (float)seen->x : INFINITY,
                  seen->last_x + 1 < grid->width ? (float)(seen->last_x + 1) - p.x : INFINITY);
    const float z =
        motes_min(seen->z > 0 ? p.z - (float)seen->z : INFINITY,
                  seen->last_z + 1 < grid->depth ? (float)(seen->last_z + 1) - p.z : INFINITY);
    return grid->cell * motes_min(xz_length(xz(x, outside.z)), xz_length(xz(outside.x, z)));
}

bool motes_nav_locate(const motes_navmesh *mesh, motes_nav_query *query, uint32_t most_work) {
    motes_nav_cells seen = motes_nav_cells_of(&mesh->grid, query->at, query->at);
    query->found.triangle = MOTES_NAV_NONE;
    query->work = 0;
    consider_row(mesh, query, seen.x, seen.x, seen.z);
    while (distance_to_unseen(&mesh->grid, &seen, query->at) < query->limit) {
        if (query->work > most_work) {
            return false;
        }
        widen(mesh, query, &seen);
    }
    return true;
}
