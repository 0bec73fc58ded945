#include "io/walkable/surface.h"

#include "base/quat.h"
#include "io/walkable/tile.h"

/* In radii, round everything else, for a plane. */
#define MARGIN 24

enum {
    MOST_FINE_CELLS = 12000000, /* with more, the cells are made larger */
    MOST_TILES = 250000
};

static const motes_walkable_def defaults = {
    .size = sizeof defaults,
    .radius = 0.25f,
    .height = 1.8f,
    .step_height = 0.4f,
    .max_slope = (float)(MOTES_PI / 4),
    .cover = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
    .layers = 1};

void motes_walkable_def_init(motes_walkable_def *def, size_t size) {
    if (def && size == sizeof defaults) {
        *def = defaults;
    } else if (def && size >= sizeof def->size) {
        def->size = (uint32_t)size;
    }
}

static motes_status check_within(const char *name, float value, float min, float max) {
    return value >= min && value <= max
               ? MOTES_OK
               : MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                            "navigation's %s must be between %g and %g, not %g", name, min, max,
                            value);
}

static motes_status check_def(const motes_walkable_def *def) {
    if (def->size != sizeof *def) {
        return MOTES_FAIL(
            MOTES_ERROR_ARGUMENT,
            "fill the def with motes_walkable_def_init, and rebuild the program for this release");
    }
    if (!motes_can_build_walkable()) {
        return MOTES_FAIL(MOTES_ERROR_UNSUPPORTED,
                          "this build cannot find a walkable surface: install librecast-dev and "
                          "build again, or give a surface of your own");
    }
    MOTES_TRY(check_within("radius", def->radius, 1e-4f, 1e6f));
    MOTES_TRY(check_within("height", def->height, 1e-4f, 1e7f));
    MOTES_TRY(check_within("step_height", def->step_height, 0, def->height));
    MOTES_TRY(check_within("max_slope", def->max_slope, 0, (float)(MOTES_PI * 85.001 / 180)));
    return def->cell == 0 ? MOTES_OK
                          : check_within("cell", def->cell, def->radius / 32, def->radius * 8);
}

/* The triangles that may lie in each tile. */
typedef struct tiles {
    motes_tiling tiling;
    size_t across, count;
    size_t *starts;
    uint32_t *members;
    double cells; /* in the tiles that are not bare */
} tiles;

static size_t tile_along(const motes_tiling *t, float metres, int border, int64_t cells) {
    return (size_t)fmin(fmax(floor((double)metres / t->cell) + border, 0), (double)cells - 1) /
           MOTES_TILE_CELLS;
}

static void enter_tiles(tiles *s, uint32_t index) {
    const motes_tiling *t = &s->tiling;
    const motes_vec3 *c = ((const motes_level_triangle *)t->level->triangles.items)[index].corners;
    const motes_vec3 min = vec3_sub(vec3_min(vec3_min(c[0], c[1]), c[2]), t->bounds.min),
                     max = vec3_sub(vec3_max(vec3_max(c[0], c[1]), c[2]), t->bounds.min);
    const size_t last_x = tile_along(t, max.x, t->border + 1, t->width),
                 last_z = tile_along(t, max.z, t->border + 1, t->depth);
    for (size_t z = tile_along(t, min.z, -t->border - 1, t->depth); z <= last_z; z++) {
        for (size_t x = tile_along(t, min.x, -t->border - 1, t->width); x <= last_x; x++) {
            if (s->members) {
                s->members[--s->starts[z * s->across + x]] = index;
            } else {
                s->starts[z * s->across + x]++;
            }
        }
    }
}

static int64_t first_cell(size_t tile) {
    return (int64_t)tile * MOTES_TILE_CELLS;
}

/* Counts each tile's triangles. With too many tiles, `cells` is infinite. */
static motes_status count_tiles(tiles *s, float cell) {
    motes_tiling *t = &s->tiling;
    const double width = ceil(((double)t->bounds.max.x - t->bounds.min.x) / cell) + 1,
                 depth = ceil(((double)t->bounds.max.z - t->bounds.min.z) / cell) + 1;
    const double across = ceil(width / MOTES_TILE_CELLS),
                 count = across * ceil(depth / MOTES_TILE_CELLS);
    t->cell = cell;
    s->cells = INFINITY;
    if (!(count <= MOST_TILES)) {
        return MOTES_OK;
    }
    t->border = (int)(t->def->radius / cell + 0.5f) + 3;
    t->width = (int64_t)width;
    t->depth = (int64_t)depth;
    s->across = (size_t)across;
    s->count = (size_t)count;
    free(s->starts);
    s->starts = calloc(s->count + 1, sizeof *s->starts);
    MOTES_REQUIRE_MEMORY(s->starts, "a walkable surface");
    for (size_t i = 0; i < t->level->triangles.count; i++) {
        enter_tiles(s, (uint32_t)i);
    }
    s->cells = 0;
    for (size_t i = 0; i < s->count; i++) {
        const bool is_bare = s->starts[i] == 0 &&
                             motes_is_bare(t, first_cell(i % s->across), first_cell(i / s->across));
        s->cells += is_bare ? 0 : MOTES_TILE_CELLS * MOTES_TILE_CELLS;
    }
    return MOTES_OK;
}

static motes_status choose_cell(tiles *s) {
    const motes_walkable_def *def = s->tiling.def;
    MOTES_TRY(count_tiles(s, def->cell > 0 ? def->cell : def->radius / 3.5f));
    if (def->cell == 0 && s->cells > MOST_FINE_CELLS) {
        MOTES_TRY(count_tiles(s, def->radius / 2.5f));
    }
    const motes_vec3 size = vec3_sub(s->tiling.bounds.max, s->tiling.bounds.min);
    return s->cells <= MOTES_MAX_WALKABLE_CELLS
               ? MOTES_OK
               : MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                            "the level is too large for navigation: %g by %g m in cells of %g m is "
                            "over the limit of %u cells. "
                            "Check its scale, or give a larger `cell` or a surface of your own",
                            size.x, size.z, s->tiling.cell, MOTES_MAX_WALKABLE_CELLS);
}

static motes_status build_tiles(tiles *s, motes_array *corners) {
    MOTES_TRY(choose_cell(s));
    for (size_t i = 0; i < s->count; i++) {
        s->starts[i + 1] += s->starts[i];
    }
    s->members = malloc((s->starts[s->count] + 1) * sizeof *s->members);
    MOTES_REQUIRE_MEMORY(s->members, "a walkable surface");
    for (size_t i = s->tiling.level->triangles.count; i-- > 0;) {
        enter_tiles(s, (uint32_t)i);
    }
    for (size_t i = 0; i < s->count; i++) {
        MOTES_TRY(motes_build_tile(&s->tiling, first_cell(i % s->across), first_cell(i / s->across),
                                   s->members + s->starts[i], s->starts[i + 1] - s->starts[i],
                                   corners));
    }
    return MOTES_OK;
}

static motes_status build_level(const motes_walkable_def *def, const motes_level *level,
                                motes_array *corners) {
    tiles s = {.tiling = {.def = def, .level = level, .bounds = level->bounds}};
    motes_vec3_range *bounds = &s.tiling.bounds;
    if (level->planes.count > 0) {
        bounds->min =
            vec3_sub(vec3_min(def->cover.min, bounds->min), vec3_all(MARGIN * def->radius));
        bounds->max =
            vec3_add(vec3_max(def->cover.max, bounds->max), vec3_all(MARGIN * def->radius));
    }
    if (!(bounds->min.x <= bounds->max.x && bounds->min.z <= bounds->max.z)) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s",
                          level->planes.count > 0
                              ? "navigation over planes alone needs a box to `cover`"
                              : "navigation found no ground to walk on: no still collider acts on "
                                "all the walkers");
    }
    const motes_status status = build_tiles(&s, corners);
    free(s.starts);
    free(s.members);
    MOTES_TRY(status);
    return corners->count > 0
               ? MOTES_OK
               : MOTES_FAIL(
                     MOTES_ERROR_ARGUMENT,
                     "navigation found no ground to walk on: no part of the still colliders is "
                     "flatter than %.3g degrees, "
                     "over %g m wide and %g m below the next. Check that y is up, and the scale",
                     def->max_slope * 180 / MOTES_PI, 2 * def->radius, def->height);
}

motes_status motes_walkable_make(const motes_world *world, const motes_walkable_def *def,
                                 motes_geometry_def *surface) {
    MOTES_TRY(check_def(def));
    motes_level level = {0};
    motes_array corners = {0};
    motes_status status = motes_level_gather(world, def, def->radius / 2, &level);
    status = status == MOTES_OK ? build_level(def, &level, &corners) : status;
    motes_level_release(&level);
    uint32_t *indices = status == MOTES_OK ? malloc(corners.count * sizeof *indices) : NULL;
    if (!indices) {
        free(corners.items);
        return status == MOTES_OK ? MOTES_FAIL_MEMORY("a walkable surface") : status;
    }
    for (size_t i = 0; i < corners.count; i++) {
        indices[i] = (uint32_t)i;
    }
    motes_geometry_def_init(surface, sizeof *surface);
    surface->type = MOTES_GEOMETRY_WALKABLE;
    surface->points = corners.items;
    surface->point_count = corners.count;
    surface->triangles = indices;
    surface->triangle_count = corners.count / 3;
    surface->seam = motes_min(1.5f * motes_max(def->step_height, def->radius), def->height / 2);
    return MOTES_OK;
}

motes_status motes_walkable_build(motes_world *world, const motes_walkable_def *def,
                                  motes_geometry *surface) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(def);
    MOTES_REQUIRE(surface);
    motes_geometry_def made;
    MOTES_TRY(motes_walkable_make(world, def, &made));
    const motes_status status = motes_geometry_add(world, &made, surface);
    free((void *)made.points);
    free((void *)made.triangles);
    return status;
}
