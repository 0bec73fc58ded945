#include "step/agents/ground.h"

#include "geometry/nearest.h"
#include "geometry/shapes.h"

#define FOOT_SHARE 0.25f /* of the radius */

/* A sphere on its way down, and the first thing that it meets. */
typedef struct drop {
    motes_vec3 from, travel;
    float radius;
    float share;
    motes_nearest touch;
    const motes_collider_row *collider;
} drop;

static float touch_planes(const motes_half_space *planes, uint32_t count, motes_vec3 from,
                          motes_vec3 travel, float radius, motes_nearest *touch) {
    float first = INFINITY;
    for (uint32_t p = 0; p < count; p++) {
        const float rate = vec3_dot(planes[p].normal, travel);
        const float gap = vec3_dot(planes[p].normal, from) - planes[p].level - radius;
        /* A wall that it already touches must not stop it by rounding. */
        if (rate < -1e-4f * vec3_largest(travel) && motes_max(gap, 0) / -rate < first) {
            first = motes_max(gap, 0) / -rate;
            *touch = (motes_nearest){.normal = planes[p].normal, .on_face = true};
        }
    }
    return first;
}

static float first_touch(const motes_solid *solid, const motes_kernels *kernels, motes_vec3 from,
                         motes_vec3 travel, float radius, motes_nearest *touch) {
    const motes_collider_shape *shape = motes_shape_of(solid);
    if (solid->bounded) {
        return motes_first_touch(solid, kernels, from, travel, radius, touch);
    }
    if (shape->is_endless) {
        return touch_planes(&solid->plane, 1, from, travel, radius, touch);
    }
    if (!shape->walls) {
        return motes_first_touch_inside(solid, from, travel, radius, touch);
    }
    motes_half_space box[6];
    const motes_half_space *walls;
    const uint32_t count = shape->walls(solid, box, &walls);
    return touch_planes(walls, count, from, travel, radius, touch);
}

static void let_fall(const motes_ground *ground, drop *d) {
    const motes_box path = {vec3_add(d->from, d->travel), d->from};
    for (uint32_t i = 0; i < ground->count; i++) {
        const motes_collider_row *row =
            &ground->plan->colliders[ground->rows ? ground->rows[i] : i];
        const motes_surface *surface = &row->placed.surface;
        if (!motes_boxes_meet(&path, &surface->bounds, d->radius) ||
            !(row->layers & ground->layers) || row->response == MOTES_RESPONSE_KILL) {
            continue;
        }
        motes_nearest touch = {0};
        const float share = first_touch(
            &row->placed.solid, ground->plan->kernels, pose_undo(&surface->pose, d->from),
            basis_undo(&surface->pose.basis, d->travel), d->radius, &touch);
        if (share < d->share) {
            d->share = share;
            d->touch = touch;
            d->touch.normal = basis_apply(&surface->pose.basis, touch.normal);
            d->collider = row;
        }
    }
}

motes_foothold motes_find_foothold(const motes_ground *ground, motes_xz at, float top,
                                   float bottom) {
    const float radius = FOOT_SHARE * ground->stature->radius;
    drop d = {.from = xz_at_height(at, top - radius),
              .travel = {0, motes_min(bottom - top + radius, -radius), 0},
              .radius = radius,
              .share = 1};
    let_fall(ground, &d);
    const float y = d.from.y + d.travel.y * d.share - d.touch.normal.y * radius;
    if (!d.collider || y < bottom) {
        return (motes_foothold){NULL, bottom, false};
    }
    const bool is_edge = !d.touch.on_face && d.collider->placed.solid.radius == 0;
    return (motes_foothold){d.collider, y, is_edge || d.touch.normal.y >= ground->stature->level};
}

float motes_resting_height(const motes_ground *ground, motes_vec3 foot, float radius, float top) {
    const float bottom = foot.y + radius * 0.999f;
    drop d = {.from = {foot.x, top, foot.z},
              .travel = {0, bottom - top, 0},
              .radius = radius,
              .share = 1};
    let_fall(ground, &d);
    const float y = top + d.travel.y * d.share;
    const bool is_too_high =
        !d.touch.on_face &&
        y - d.touch.normal.y * radius > foot.y + ground->stature->step_height + radius / 50;
    return d.collider && !is_too_high ? y : bottom;
}

static void note_nearest(void *least, const motes_nearest *nearest) {
    *(float *)least = motes_min(nearest->distance, *(float *)least);
}

bool motes_is_within(const motes_collider_row *row, const motes_kernels *kernels, motes_vec3 point,
                     float radius) {
    if (!motes_boxes_meet(&(motes_box){point, point}, &row->placed.surface.bounds, radius) ||
        !row->placed.solid.bounded) {
        return false;
    }
    const motes_solid *solid = &row->placed.solid;
    const motes_vec3 local = pose_undo(&row->placed.surface.pose, point);
    if (!solid->mesh) {
        return motes_nearest_outside(solid, local).distance < radius;
    }
    float least = INFINITY;
    motes_mesh_visit_nearest(solid->mesh, kernels, local, radius, note_nearest, &least);
    const motes_half_space *walls;
    uint32_t inside = 0, count = motes_mesh_walls(solid->mesh, &walls);
    while (inside < count && vec3_dot(walls[inside].normal, local) >= walls[inside].level) {
        inside++;
    }
    return least < radius || (count > 0 && inside == count);
}
