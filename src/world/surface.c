#include "world/surface.h"

#include "world/state.h"
#include "world/track.h"

/* The seconds of steady motion to add to a field. A move says all that there is to its pose. */
static double drift_time(const motes_collider_record *collider, size_t offset, double time) {
    const motes_track *track = motes_track_of(&collider->object, offset);
    return motes_track_is_move(track) ? 0
                                      : time - (track ? track->keys[0].time : collider->pose_time);
}

motes_collider_def motes_collider_def_at(const motes_collider_record *collider, double time) {
    motes_collider_def def = collider->def;
    motes_tracks_write(&collider->object, time, &def);
    if (!motes_collider_drifts(&def)) {
        return def;
    }
    const double moved = drift_time(collider, offsetof(motes_collider_def, position), time),
                 turned = drift_time(collider, offsetof(motes_collider_def, rotation), time);
    if (moved != 0) {
        def.position = vec3((float)(def.position.x + def.velocity.x * moved),
                            (float)(def.position.y + def.velocity.y * moved),
                            (float)(def.position.z + def.velocity.z * moved));
    }
    if (turned != 0) {
        def.rotation = quat_mul(quat_spun(def.angular_velocity, turned), def.rotation);
    }
    return def;
}

static motes_pose pose_of(const motes_collider_def *def) {
    return (motes_pose){def->position, quat_basis(def->rotation)};
}

static bool same_point(motes_vec3 a, motes_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static motes_vec3 half_size(const motes_solid *solid) {
    return vec3_add(solid->half, vec3_all(solid->radius));
}

static motes_box local_bounds(const motes_placed *placed, const motes_mesh *mesh) {
    motes_box box;
    box.max = vec3_max(half_size(&placed->start_solid), half_size(&placed->solid));
    box.min = vec3_scale(box.max, -1);
    if (mesh) {
        motes_mesh_bounds(mesh, &box.min, &box.max);
    }
    return box;
}

/* Widens `bounds` along one of the world's axes to hold the box in this pose. */
static void cover(const motes_pose *pose, const motes_box *local, int axis, double *low,
                  double *high) {
    const motes_vec3 columns[3] = {pose->basis.x, pose->basis.y, pose->basis.z};
    double center = vec3_axis(pose->position, axis), least = center, most = center;
    for (int part = 0; part < 3; part++) {
        double share = vec3_axis(columns[part], axis);
        double a = share * vec3_axis(local->min, part), b = share * vec3_axis(local->max, part);
        least += fmin(a, b);
        most += fmax(a, b);
    }
    *low = fmin(*low, least);
    *high = fmax(*high, most);
}

static motes_box world_bounds(const motes_surface *surface, motes_box local) {
    /* A turning corner bulges out of its two poses by less than it travels. */
    const motes_basis *a = &surface->start_pose.basis, *b = &surface->pose.basis;
    motes_vec3 turn = vec3(vec3_length(vec3_sub(a->x, b->x)), vec3_length(vec3_sub(a->y, b->y)),
                           vec3_length(vec3_sub(a->z, b->z)));
    double bulge = vec3_dot(turn, vec3_max(vec3_abs(local.min), vec3_abs(local.max)));
    double margin =
        bulge + 0x1p-16 * (vec3_largest(surface->pose.position) + vec3_largest(local.max)) + 1e-6;
    float corners[2][3];
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        cover(&surface->start_pose, &local, axis, &low, &high);
        cover(&surface->pose, &local, axis, &low, &high);
        corners[0][axis] = (float)(low - margin - 0x1p-16 * fabs(low));
        corners[1][axis] = (float)(high + margin + 0x1p-16 * fabs(high));
    }
    return (motes_box){vec3(corners[0][0], corners[0][1], corners[0][2]),
                       vec3(corners[1][0], corners[1][1], corners[1][2])};
}

motes_solid motes_solid_of(const motes_collider_def *def) {
    motes_solid solid = {.type = (motes_collider_type)def->type};
    if (def->type == MOTES_COLLIDER_PLANE) {
        /* Keys can take a normal through zero. */
        solid.plane.normal = vec3_largest(def->normal) > 0 ? vec3_unit(def->normal) : vec3(0, 1, 0);
    } else if (def->type == MOTES_COLLIDER_BOX) {
        solid.half = vec3_scale(def->extent, 0.5f);
    } else if (def->type != MOTES_COLLIDER_GEOMETRY) {
        solid.radius = def->radius;
        solid.half.y = def->type == MOTES_COLLIDER_CAPSULE ? def->height / 2 : 0;
    }
    return solid;
}

/* A plane keeps the normal of the end in its own frame, so a change of that is a turn of its start.
 * One that is reversed has no way to turn. */
static motes_pose start_pose_of(const motes_collider_def *before, const motes_placed *placed) {
    const motes_vec3 from = placed->solid.plane.normal, to = placed->start_solid.plane.normal;
    const motes_vec3 axis = vec3_cross(from, to);
    if (same_point(from, to) || vec3_dot(from, to) < -0.999f) {
        return pose_of(before);
    }
    const motes_quat tilt = quat(axis.x, axis.y, axis.z, 1 + vec3_dot(from, to));
    return (motes_pose){before->position, quat_basis(quat_mul(before->rotation, tilt))};
}

void motes_place_between(const motes_collider_record *collider, const motes_collider_def *before,
                         const motes_collider_def *after, float velocity_scale,
                         motes_placed *placed) {
    motes_surface *surface = &placed->surface;
    placed->start_solid = motes_solid_of(before);
    placed->solid = motes_solid_of(after);
    placed->resizes = placed->start_solid.radius != placed->solid.radius ||
                      !same_point(placed->start_solid.half, placed->solid.half);
    placed->in_pieces = false;
    *surface = (motes_surface){
        .restitution = after->response == MOTES_RESPONSE_BOUNCE ? after->restitution : 0,
        .friction = after->friction,
        .bounds = {vec3_all(-INFINITY), vec3_all(INFINITY)},
        .velocity_scale = velocity_scale,
        .start_pose = start_pose_of(before, placed),
        .pose = pose_of(after)};
    const motes_pose *a = &surface->start_pose, *b = &surface->pose;
    surface->moving = !same_point(a->position, b->position) ||
                      !same_point(a->basis.x, b->basis.x) || !same_point(a->basis.y, b->basis.y);
    surface->plane.normal = basis_apply(&b->basis, placed->solid.plane.normal);
    surface->plane.level = vec3_dot(surface->plane.normal, after->position);
    if (collider->bounded) {
        surface->bounds = world_bounds(surface, local_bounds(placed, collider->mesh));
    }
}

/* The share of a face's motion that a point takes: all of it from the face outward. */
static float stretch(float distance, float face) {
    return fabsf(distance) < face ? distance / face : distance == 0 ? 0 : copysignf(1, distance);
}

/* `earlier` is the share of the change that has yet to happen when the point is at `local`. */
static motes_vec3 growth(const motes_placed *placed, motes_vec3 local, float earlier, float inset) {
    const motes_solid *a = &placed->start_solid, *b = &placed->solid;
    const motes_vec3 change = vec3_sub(b->half, a->half),
                     half = vec3_along(b->half, change, -earlier);
    if (b->type == MOTES_COLLIDER_BOX) {
        return vec3(change.x * stretch(local.x, half.x - inset),
                    change.y * stretch(local.y, half.y - inset),
                    change.z * stretch(local.z, half.z - inset));
    }
    const float along = stretch(local.y, half.y), swell = b->radius - a->radius;
    const motes_vec3 out = vec3(local.x, local.y - along * half.y, local.z);
    const float share = stretch(vec3_length(out), b->radius - swell * earlier - inset);
    return vec3_along(vec3(0, change.y * along, 0), vec3_unit(out), swell * share);
}

motes_vec3 motes_growth_at(const motes_placed *placed, motes_vec3 local, float share, float inset) {
    return vec3_scale(growth(placed, local, share, inset), share);
}

motes_vec3 motes_growth_to(const motes_placed *placed, motes_vec3 local, float inset) {
    return growth(placed, local, 0, inset);
}

motes_vec3 motes_shift_with(const motes_collider_record *collider, const motes_placed *placed,
                            motes_vec3 point, float radius) {
    const motes_surface *surface = &placed->surface;
    if (!surface->moving && !placed->resizes) {
        return vec3_all(0);
    }
    motes_vec3 local = pose_undo(&surface->start_pose, point);
    if (placed->resizes) {
        local = vec3_add(local, growth(placed, local, 1, collider->bounded ? 0 : radius));
    }
    return vec3_sub(pose_apply(&surface->pose, local), point);
}
