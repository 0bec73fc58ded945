/* An edge is closed if a walker's centre could be nowhere on it. Several obstacles may share in
 * that, as the leaves of a door do. */
#include "step/agents/doors.h"

#include "base/mix.h"
#include "geometry/navmesh/cells.h"
#include "step/agents/ground.h"
#include "step/agents/navigation.h"

enum {
    MOST_SAMPLES = 1024 /* of one edge */
};

typedef struct closing {
    const motes_context *ctx;
    motes_navigation *navigation;
    float radius, height; /* of the slimmest walker's lifted sphere */
} closing;

static bool is_door(const closing *c, const motes_collider_row *row) {
    const uint64_t layers = c->navigation->def.layers;
    return (row->traits & MOTES_IS_OBSTACLE) && (row->layers & layers) &&
           row->placed.solid.bounded && !row->placed.surface.moving;
}

static uint64_t mix_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ motes_word_at(values, i)) * 0x9e3779b97f4a7c15u + (hash >> 32);
    }
    return hash;
}

static uint64_t hash_doors(const closing *c) {
    const motes_vec3 origin = c->navigation->def.position;
    uint64_t hash =
        mix_floats(0, (float[5]){c->radius, c->height, origin.x, origin.y, origin.z}, 5);
    for (uint32_t r = 0; r < c->ctx->tables.colliders.count; r++) {
        const motes_collider_row *row = &motes_collider_rows(&c->ctx->tables)[r];
        if (is_door(c, row)) {
            const motes_solid *solid = &row->placed.solid;
            hash = motes_mix64(hash + row->collider->def.geometry.id) + solid->type;
            hash = mix_floats(hash, &row->placed.surface.pose.position.x,
                              sizeof(motes_pose) / sizeof(float));
            hash = mix_floats(
                hash, (float[4]){solid->half.x, solid->half.y, solid->half.z, solid->radius}, 4);
        }
    }
    return hash | 1;
}

static bool covers(const closing *c, const motes_collider_row *row, motes_vec3 point) {
    return is_door(c, row) && motes_is_within(row, c->ctx->kernels, point, c->radius);
}

/* `first` is the likeliest to cover any of it. */
static bool is_covered(const closing *c, const motes_collider_row *first, motes_vec3 from,
                       motes_vec3 to) {
    const motes_collider_row *rows = motes_collider_rows(&c->ctx->tables),
                             *end = rows + c->ctx->tables.colliders.count;
    const motes_box edge = {vec3_min(from, to), vec3_max(from, to)};
    if (!motes_boxes_meet(&edge, &first->placed.surface.bounds, c->radius)) {
        return false;
    }
    const int pieces =
        (int)motes_min(2 * vec3_length(vec3_sub(to, from)) / c->radius, MOST_SAMPLES) + 1;
    for (int k = 0; k <= pieces; k++) {
        const motes_vec3 point = vec3_along(from, vec3_sub(to, from), (float)k / (float)pieces);
        const motes_collider_row *row = covers(c, first, point) ? first : rows;
        while (row < end && !covers(c, row, point)) {
            row++;
        }
        if (row == end) {
            return false;
        }
    }
    return true;
}

static void close_near(const closing *c, const motes_collider_row *door) {
    motes_navigator *nav = &c->navigation->navigator;
    const motes_vec3 origin = c->navigation->def.position,
                     shift = {origin.x, origin.y + c->height, origin.z};
    const motes_box *bounds = &door->placed.surface.bounds;
    const motes_xz margin = {c->radius, c->radius};
    const motes_nav_cells cells =
        motes_nav_cells_of(&nav->mesh->grid, xz_sub(xz_of(vec3_sub(bounds->min, origin)), margin),
                           xz_add(xz_of(vec3_sub(bounds->max, origin)), margin));
    for (uint32_t z = cells.z; z <= cells.last_z; z++) {
        MOTES_FOR_NAV_ROW(index, &nav->mesh->grid, cells.x, cells.last_x, z) {
            const motes_nav_triangle *t = &nav->mesh->triangles[*index];
            for (uint32_t k = 0; k < 3; k++) {
                if (t->links[k] != MOTES_NAV_NONE && !(nav->closed[*index] >> k & 1) &&
                    is_covered(c, door, vec3_add(t->corners[k], shift),
                               vec3_add(t->corners[motes_next_corner(k)], shift))) {
                    motes_navigator_close(nav, *index, k);
                }
            }
        }
    }
}

void motes_close_doors(const motes_context *ctx) {
    closing c = {ctx, ctx->navigation, INFINITY, 0};
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->def.agent.type == MOTES_AGENT_WALKER && emitter->stature.radius < c.radius) {
            c.radius = emitter->stature.radius;
            c.height = emitter->stature.radius + emitter->stature.lift;
        }
    }
    const uint64_t hash = hash_doors(&c);
    if (hash == c.navigation->obstacles) {
        return;
    }
    c.navigation->obstacles = hash;
    motes_navigator_open_all(&c.navigation->navigator);
    for (uint32_t r = 0; r < ctx->tables.colliders.count; r++) {
        if (is_door(&c, &motes_collider_rows(&ctx->tables)[r])) {
            close_near(&c, &motes_collider_rows(&ctx->tables)[r]);
        }
    }
    motes_navigator_settle(&c.navigation->navigator);
}
