/* Recast sees only surfaces, in whole layers. So afterwards the points are put back on the true
 * ground, and the floors that it has found inside solids are dropped. */
#include "io/walkable/tile.h"

#include "base/quat.h"

enum {
    LAYERS_IN_STEP = 16,
    MOST_LAYERS = 8000 /* Recast has 13 bits for a height */
};

typedef struct tile_builder {
    const motes_tiling *tiling;
    motes_recast_tile tile;
    float level; /* the cosine of the steepest floor */
    const uint32_t *members;
    size_t member_count;
    motes_vec3 *corners; /* of the members, and then two triangles for each plane */
    uint8_t *is_floor;
    motes_array *made;
    motes_status status;
} tile_builder;

static motes_xz cell_corner(const motes_tiling *t, int64_t x, int64_t z) {
    return xz((float)(t->bounds.min.x + (double)x * t->cell),
              (float)(t->bounds.min.z + (double)z * t->cell));
}

static int cells_from(int64_t first, int64_t all) {
    return (int)(all - first < MOTES_TILE_CELLS ? all - first : MOTES_TILE_CELLS);
}

static float level_of(const motes_walkable_def *def) {
    double sine, cosine;
    motes_sin_cos(def->max_slope / (2 * MOTES_PI), &sine, &cosine);
    return (float)cosine / 1.002f;
}

static float height_on(const motes_level_plane *plane, motes_xz at) {
    return plane->point.y -
           xz_dot(xz_of(plane->normal), xz_sub(at, xz_of(plane->point))) / plane->normal.y;
}

static bool has_footprint(const motes_level *level, motes_xz min, motes_xz max) {
    const motes_footprint *prints = level->footprints.items;
    for (size_t f = 0; f < level->footprints.count; f++) {
        const motes_vec3 *c = prints[f].corners;
        const motes_vec3 low = vec3_min(vec3_min(c[0], c[1]), vec3_min(c[2], c[3])),
                         high = vec3_max(vec3_max(c[0], c[1]), vec3_max(c[2], c[3]));
        if (low.x <= max.x && low.z <= max.z && high.x >= min.x && high.z >= min.z) {
            return true;
        }
    }
    return false;
}

/* The plane that is the whole floor of a bare tile, or null. */
static const motes_level_plane *bare_floor(const motes_tiling *t, int64_t x, int64_t z) {
    const motes_level_plane *planes = t->level->planes.items, *floor = NULL;
    const motes_xz min = cell_corner(t, x - t->border, z - t->border);
    const motes_xz max =
        cell_corner(t, x + MOTES_TILE_CELLS + t->border, z + MOTES_TILE_CELLS + t->border);
    for (size_t p = 0; p < t->level->planes.count; p++) {
        const bool is_level =
            planes[p].normal.x == 0 && planes[p].normal.z == 0 && planes[p].normal.y > 0;
        floor = is_level && (!floor || planes[p].point.y > floor->point.y) ? &planes[p] : floor;
    }
    for (size_t p = 0; floor && p < t->level->planes.count; p++) {
        for (int k = 0; k < 8; k++) {
            const motes_vec3 point = {k & 1 ? max.x : min.x,
                                      floor->point.y + (k & 4 ? t->def->height : 0),
                                      k & 2 ? max.z : min.z};
            if (vec3_dot(planes[p].normal, vec3_sub(point, planes[p].point)) < 0) {
                return NULL;
            }
        }
    }
    return has_footprint(t->level, min, max) ? NULL : floor;
}

bool motes_is_bare(const motes_tiling *t, int64_t x, int64_t z) {
    return t->level->planes.count == 0 || bare_floor(t, x, z);
}

static motes_status add_square(const motes_tiling *t, int64_t x, int64_t z, float y,
                               motes_array *made) {
    static const int order[6] = {0, 2, 3, 0, 3, 1};
    for (int k = 0; k < 6; k++) {
        const motes_vec3 point =
            xz_at_height(cell_corner(t, x + (order[k] & 1 ? cells_from(x, t->width) : 0),
                                     z + (order[k] & 2 ? cells_from(z, t->depth) : 0)),
                         y);
        MOTES_TRY(motes_array_append(made, &point, sizeof point));
    }
    return MOTES_OK;
}

static void put_triangle(tile_builder *b, motes_vec3 p, motes_vec3 q, motes_vec3 r, bool is_sheet) {
    const float up = vec3_unit(vec3_cross(vec3_sub(q, p), vec3_sub(r, p))).y;
    memcpy(b->corners + 3 * b->tile.count, (motes_vec3[3]){p, q, r}, 3 * sizeof p);
    b->is_floor[b->tile.count++] = (is_sheet ? fabsf(up) : up) >= b->level;
}

/* The tile reaches from its lowest floor to a walker's height over its highest. */
static void fit_heights(tile_builder *b) {
    const motes_level_plane *planes = b->tiling->level->planes.items;
    const motes_walkable_def *def = b->tiling->def;
    motes_recast_tile *tile = &b->tile;
    motes_vec3_range floors = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (size_t i = 0; i < 3 * tile->count; i++) {
        motes_range_include(&floors, b->is_floor[i / 3] ? b->corners[i] : vec3_all(NAN));
    }
    for (size_t p = 0; p < b->tiling->level->planes.count; p++) {
        for (int k = 0; k < 4 && planes[p].normal.y >= b->level; k++) {
            const motes_xz at = {k & 1 ? tile->max.x : tile->min.x,
                                 k & 2 ? tile->max.z : tile->min.z};
            motes_range_include(&floors, xz_at_height(at, height_on(&planes[p], at)));
        }
    }
    /* Recast takes a slope for a ledge if it rises by more than a step over two cells. */
    const float climb =
        motes_max(def->step_height,
                  2.2f * tile->cell * sqrtf(1 - b->level * b->level) / b->level + tile->cell / 4);
    const float span = floors.max.y - floors.min.y + 2 * def->height + climb;
    tile->layer = motes_max(motes_max(climb * 1.002f / LAYERS_IN_STEP, def->height / 200),
                            span / MOST_LAYERS);
    tile->min.y = floors.min.y - 1.5f * tile->layer;
    tile->max.y = tile->min.y + span;
    tile->climb = (int)(climb / tile->layer + 0.5f);
    tile->height = (int)motes_max(def->height / tile->layer - 1, 3);
}

static void put_plane(tile_builder *b, const motes_level_plane *plane) {
    const motes_vec3 middle = vec3_scale(vec3_add(b->tile.min, b->tile.max), 0.5f),
                     n = plane->normal;
    const float size = vec3_length(vec3_sub(b->tile.max, b->tile.min));
    const motes_vec3 centre = vec3_along(middle, n, -vec3_dot(n, vec3_sub(middle, plane->point)));
    const motes_vec3 u = vec3_scale(
        vec3_unit(vec3_cross(n, fabsf(n.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 0, 1))), size);
    const motes_vec3 v = vec3_cross(n, u);
    put_triangle(b, vec3_add(centre, u), vec3_add(centre, v), vec3_sub(centre, u), false);
    put_triangle(b, vec3_sub(centre, u), vec3_sub(centre, v), vec3_add(centre, u), false);
}

/* The height of a triangle over a point, or NaN. `area` is above 0 if it faces down. */
static float height_over(const motes_vec3 corners[3], motes_xz at, float *area) {
    const motes_xz a = xz_sub(xz_of(corners[0]), at), b = xz_sub(xz_of(corners[1]), at),
                   c = xz_sub(xz_of(corners[2]), at);
    const motes_vec3 parts = {xz_cross(b, c), xz_cross(c, a), xz_cross(a, b)};
    *area = parts.x + parts.y + parts.z;
    const float least = -1e-5f * *area * *area;
    return parts.x * *area >= least && parts.y * *area >= least && parts.z * *area >= least
               ? corners[0].y + (parts.y * (corners[1].y - corners[0].y) +
                                 parts.z * (corners[2].y - corners[0].y)) /
                                    *area
               : NAN;
}

static float true_height(const tile_builder *b, motes_vec3 point) {
    const float reach = (float)(b->tile.climb + 2) * b->tile.layer;
    float best = -INFINITY, area;
    for (size_t t = 0; t < b->tile.count; t++) {
        const float y = b->is_floor[t] ? height_over(b->corners + 3 * t, xz_of(point), &area) : NAN;
        best = fabsf(y - point.y) <= reach ? motes_max(y, best) : best;
    }
    return best > -INFINITY ? best : point.y - 2 * b->tile.layer;
}

/* A point is in a solid if the nearest of its triangles overhead faces up. Beyond a container's
 * walls it has none overhead. */
static bool is_buried(const tile_builder *b, motes_vec3 point) {
    const motes_level *level = b->tiling->level;
    const motes_level_plane *planes = level->planes.items;
    for (size_t p = 0; p < level->planes.count; p++) {
        if (vec3_dot(planes[p].normal, vec3_sub(point, planes[p].point)) < 0) {
            return true;
        }
    }
    const motes_level_triangle *all = level->triangles.items;
    for (size_t m = 0; m < b->member_count;) {
        const motes_level_triangle *first = &all[b->members[m]];
        float lowest = INFINITY, area = 0;
        bool is_inside = first->matter == MOTES_HOLLOW;
        for (; m < b->member_count && all[b->members[m]].collider == first->collider; m++) {
            const float y = first->matter == MOTES_SHEET
                                ? NAN
                                : height_over(b->corners + 3 * m, xz_of(point), &area);
            if (y > point.y && y < lowest) {
                lowest = y;
                is_inside = area < 0;
            }
        }
        if (is_inside) {
            return true;
        }
    }
    return false;
}

static void take_triangle(void *user, const motes_vec3 corners[3], const motes_vec3 normals[3]) {
    tile_builder *b = user;
    motes_vec3 middle =
        vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
    middle.y += b->tiling->def->height / 2;
    (void)normals;
    const bool is_kept = !is_buried(b, middle);
    for (int k = 0; k < 3 && is_kept && b->status == MOTES_OK; k++) {
        const motes_vec3 point = {corners[k].x, true_height(b, corners[k]), corners[k].z};
        b->status = motes_array_append(b->made, &point, sizeof point);
    }
}

static motes_status build(tile_builder *b) {
    const motes_level *level = b->tiling->level;
    for (size_t m = 0; m < b->member_count; m++) {
        const motes_level_triangle *t =
            (const motes_level_triangle *)level->triangles.items + b->members[m];
        put_triangle(b, t->corners[0], t->corners[1], t->corners[2], t->matter == MOTES_SHEET);
    }
    fit_heights(b);
    if (!(b->tile.min.y < b->tile.max.y)) {
        return MOTES_OK;
    }
    for (size_t p = 0; p < level->planes.count; p++) {
        put_plane(b, (const motes_level_plane *)level->planes.items + p);
    }
    return motes_recast(&b->tile, take_triangle, b)
               ? b->status
               : MOTES_FAIL(MOTES_ERROR_MEMORY,
                            "Recast ran out of room near x = %g, z = %g: the ground there is too "
                            "intricate",
                            b->tile.min.x, b->tile.min.z);
}

motes_status motes_build_tile(const motes_tiling *t, int64_t x, int64_t z, const uint32_t *members,
                              size_t count, motes_array *corners) {
    if (count == 0 && motes_is_bare(t, x, z)) {
        const motes_level_plane *floor = bare_floor(t, x, z);
        return floor ? add_square(t, x, z, floor->point.y, corners) : MOTES_OK;
    }
    const int width = cells_from(x, t->width), depth = cells_from(z, t->depth);
    const size_t most = count + 2 * t->level->planes.count;
    tile_builder b = {.tiling = t,
                      .level = level_of(t->def),
                      .members = members,
                      .member_count = count,
                      .corners = malloc(most * 3 * sizeof *b.corners),
                      .is_floor = malloc(most),
                      .made = corners};
    b.tile = (motes_recast_tile){
        .min = xz_at_height(cell_corner(t, x - t->border, z - t->border), 0),
        .max = xz_at_height(cell_corner(t, x + width + t->border, z + depth + t->border), 0),
        .width = width + 2 * t->border,
        .depth = depth + 2 * t->border,
        .border = t->border,
        .cell = t->cell,
        /* A wall fills its cells, which on average adds half of one. */
        .radius = (int)(t->def->radius / t->cell),
        .corners = b.corners,
        .is_floor = b.is_floor,
        .footprints = t->level->footprints.items,
        .footprint_count = t->level->footprints.count};
    const motes_status status =
        b.corners && b.is_floor ? build(&b) : MOTES_FAIL_MEMORY("a walkable surface");
    free(b.corners);
    free(b.is_floor);
    return status;
}
