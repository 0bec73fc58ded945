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

static bool jumps(const motes_collider_record *collider, size_t offset, double from, double to) {
    const motes_track *track = motes_track_of(&collider->object, offset);
    return track && motes_track_jumps(track, from, to);
}

static bool same_point(motes_vec3 a, motes_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static motes_box local_bounds(const motes_solid *solid, const motes_mesh *mesh) {
    motes_box box;
    box.max = vec3_add(solid->half, vec3_all(solid->radius));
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

static motes_solid solid_of(const motes_collider_def *def) {
    motes_solid solid = {.type = (motes_collider_type)def->type};
    if (def->type == MOTES_COLLIDER_PLANE) {
        /* Keys can take a normal through zero. */
        solid.plane.normal = vec3_largest(def->normal) > 0 ? vec3_unit(def->normal) : vec3(0, 1, 0);
    } else if (def->type == MOTES_COLLIDER_BOX) {
        solid.half = vec3_scale(def->extent, 0.5f);
    } else {
        solid.radius = def->radius;
        solid.half.y = def->type == MOTES_COLLIDER_CAPSULE ? def->height / 2 : 0;
    }
    return solid;
}

void motes_collider_place(const motes_world *world, const motes_collider_record *collider,
                          uint64_t step, motes_placed *placed) {
    double from = motes_clock_time(&world->clock, step),
           to = motes_clock_time(&world->clock, step + 1);
    motes_collider_def before = motes_collider_def_at(collider, from),
                       def = motes_collider_def_at(collider, to);
    bool teleports = jumps(collider, offsetof(motes_collider_def, position), from, to) ||
                     jumps(collider, offsetof(motes_collider_def, rotation), from, to);
    /* A move always has a position, and its rotation keeps the same times. */
    const motes_track *path =
        motes_track_of(&collider->object, offsetof(motes_collider_def, position));
    motes_surface *surface = &placed->surface;
    placed->solid = solid_of(&def);
    *surface =
        (motes_surface){.restitution = def.response == MOTES_RESPONSE_BOUNCE ? def.restitution : 0,
                        .friction = def.friction,
                        .bounds = {vec3_all(-INFINITY), vec3_all(INFINITY)},
                        .velocity_scale = motes_track_speed_scale(path, from, to),
                        .start_pose = pose_of(teleports ? &def : &before),
                        .pose = pose_of(&def)};
    const motes_pose *a = &surface->start_pose, *b = &surface->pose;
    surface->moving = !same_point(a->position, b->position) ||
                      !same_point(a->basis.x, b->basis.x) || !same_point(a->basis.y, b->basis.y);
    surface->plane.normal = basis_apply(&b->basis, placed->solid.plane.normal);
    surface->plane.level = vec3_dot(surface->plane.normal, def.position);
    if (collider->bounded) {
        surface->bounds = world_bounds(surface, local_bounds(&placed->solid, collider->mesh));
    }
}
