#include "io/walkable/level.h"

#include "base/quat.h"
#include "base/xz.h"

typedef struct gathering {
    const motes_world *world;
    const motes_walkable_def *def;
    float spare;
    motes_level *level;
    motes_status status;
    /* Of the collider at hand. */
    uint32_t collider;
    motes_matter matter;
    motes_xz axis;
    motes_vec3_range extent; /* along `axis`, y, and to the right of `axis` */
} gathering;

static void add_triangle(void *user, const motes_vec3 corners[3], const motes_vec3 normals[3]) {
    gathering *g = user;
    const bool is_turned = g->matter == MOTES_HOLLOW;
    const motes_level_triangle triangle = {
        {corners[0], corners[is_turned ? 2 : 1], corners[is_turned ? 1 : 2]},
        g->collider,
        g->matter};
    (void)normals;
    for (int k = 0; k < 3; k++) {
        motes_range_include(&g->level->bounds, corners[k]);
    }
    if (g->status == MOTES_OK) {
        g->status = motes_array_append(&g->level->triangles, &triangle, sizeof triangle);
    }
}

static void measure_triangle(void *user, const motes_vec3 corners[3], const motes_vec3 normals[3]) {
    gathering *g = user;
    (void)normals;
    for (int k = 0; k < 3; k++) {
        const motes_xz point = xz_of(corners[k]);
        motes_range_include(&g->extent,
                            vec3(xz_dot(g->axis, point), corners[k].y, xz_cross(g->axis, point)));
    }
}

static motes_status add_footprint(gathering *g, const motes_collider_def *def) {
    const motes_basis basis = quat_basis(quat_unit(def->rotation));
    g->axis = xz_unit(xz_of(fabsf(basis.x.y) < fabsf(basis.z.y) ? basis.x : basis.z));
    g->extent = (motes_vec3_range){vec3_all(INFINITY), vec3_all(-INFINITY)};
    MOTES_TRY(motes_collider_tessellate(g->world, def, measure_triangle, g));
    const motes_vec3 min = vec3_sub(g->extent.min, vec3_all(g->spare)),
                     max = vec3_add(g->extent.max, vec3_all(g->spare));
    /* A plane has no triangles, and a container closes no door. */
    if (!(min.x < max.x) || def->container) {
        return MOTES_OK;
    }
    motes_footprint print = {.bottom = min.y - g->def->height, .top = max.y};
    for (int k = 0; k < 4; k++) {
        const motes_xz along = xz_scale(g->axis, k == 1 || k == 2 ? max.x : min.x);
        print.corners[k] =
            xz_at_height(xz_along(along, xz_right(g->axis), k < 2 ? min.z : max.z), min.y);
    }
    return motes_array_append(&g->level->footprints, &print, sizeof print);
}

static void add_collider(void *user, const motes_collider_def *def, int is_sheet) {
    gathering *g = user;
    motes_status status;
    g->collider++;
    if (def->movable) {
        status = add_footprint(g, def);
    } else if (def->type == MOTES_COLLIDER_PLANE) {
        const motes_basis basis = quat_basis(quat_unit(def->rotation));
        const motes_level_plane plane = {def->position,
                                         basis_apply(&basis, vec3_unit(def->normal))};
        status = motes_array_append(&g->level->planes, &plane, sizeof plane);
    } else {
        g->matter = is_sheet ? MOTES_SHEET : def->container ? MOTES_HOLLOW : MOTES_SOLID;
        status = motes_collider_tessellate(g->world, def, add_triangle, g);
    }
    g->status = g->status == MOTES_OK ? status : g->status;
}

motes_status motes_level_gather(const motes_world *world, const motes_walkable_def *def,
                                float spare, motes_level *level) {
    gathering g = {.world = world, .def = def, .spare = spare, .level = level};
    level->bounds = (motes_vec3_range){vec3_all(INFINITY), vec3_all(-INFINITY)};
    motes_navigation_colliders(world, def->layers, add_collider, &g);
    return g.status;
}

void motes_level_release(motes_level *level) {
    free(level->triangles.items);
    free(level->planes.items);
    free(level->footprints.items);
}
