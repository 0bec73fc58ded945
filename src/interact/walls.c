#include "interact/walls.h"

/* Ground of up to 45 degrees can be walked on. */
#define LEVEL 0.707f
/* Allows for rounding between the faces of one flat wall. */
#define FLUSH 0.999f

typedef struct looking {
    motes_lookout *lookout;
    const motes_surface *surface;
    motes_vec3 local; /* the agent, in the obstacle's frame */
} looking;

/* A seam in a flat wall would otherwise look like a corner that is coming up. */
static bool hides(const motes_sighting *near, const motes_sighting *far) {
    return vec3_dot(near->normal, far->normal) * far->distance >= FLUSH * near->distance;
}

static void keep(motes_lookout *lookout, motes_sighting wall) {
    motes_sighting *walls = lookout->walls, farther[MOTES_MAX_WALLS];
    uint32_t at = 0, behind = 0;
    for (; at < lookout->count && walls[at].distance <= wall.distance; at++) {
        if (hides(&walls[at], &wall)) {
            return;
        }
    }
    for (uint32_t w = at; w < lookout->count; w++) {
        farther[behind] = walls[w];
        behind += !hides(&wall, &walls[w]);
    }
    walls[at++] = wall;
    memcpy(walls + at, farther, behind * sizeof wall);
    lookout->count = at + behind < MOTES_MAX_WALLS ? at + behind : MOTES_MAX_WALLS;
}

/* `face` is the surface's own normal, which differs from `normal` beyond a triangle's edge. */
static void sight_face(void *context, motes_vec3 face, motes_vec3 normal, float distance) {
    const looking *l = context;
    const motes_pose *pose = &l->surface->start_pose;
    if (!(distance < l->lookout->sight)) {
        return;
    }
    motes_sighting wall = {basis_apply(&pose->basis, normal), distance, 0};
    if (l->lookout->upright &&
        (fabsf(basis_apply(&pose->basis, face).y) > LEVEL || fabsf(wall.normal.y) > LEVEL ||
         fabsf(wall.normal.y) * distance > LEVEL * l->lookout->radius + (1 - FLUSH) * distance)) {
        return;
    }
    if (l->surface->moving) {
        motes_vec3 point = vec3_along(l->local, normal, -distance);
        wall.advance = l->surface->velocity_scale *
                       vec3_dot(wall.normal, vec3_sub(pose_apply(&l->surface->pose, point),
                                                      pose_apply(pose, point)));
    }
    keep(l->lookout, wall);
}

static void sight(looking *l, motes_vec3 normal, float distance) {
    sight_face(l, normal, normal, distance);
}

static void sight_box_from_inside(looking *l, motes_vec3 half) {
    for (int axis = 0; axis < 3; axis++) {
        motes_vec3 along = vec3(axis == 0 ? 1.0f : 0, axis == 1 ? 1.0f : 0, axis == 2 ? 1.0f : 0);
        sight(l, along, vec3_axis(half, axis) + vec3_axis(l->local, axis));
        sight(l, vec3_scale(along, -1), vec3_axis(half, axis) - vec3_axis(l->local, axis));
    }
}

/* A box, sphere or capsule is all that lies within `radius` of a box, which may be flat. */
static void sight_rounded_box(looking *l, const motes_solid *solid, bool from_inside) {
    motes_vec3 core = vec3_min(vec3_max(l->local, vec3_scale(solid->half, -1)), solid->half);
    motes_vec3 away = vec3_sub(l->local, core);
    float length = vec3_length(away), side = from_inside ? -1.0f : 1.0f;
    if (length > 0) {
        sight(l, vec3_scale(away, side / length), side * (length - solid->radius));
    }
}

void motes_look_at(motes_lookout *lookout, const motes_obstacle *obstacle,
                   const motes_kernels *kernels) {
    const motes_box *bounds = &obstacle->surface->bounds;
    motes_vec3 nearest = vec3_min(vec3_max(lookout->position, bounds->min), bounds->max);
    if (!(vec3_largest(vec3_sub(nearest, lookout->position)) < lookout->sight)) {
        return;
    }
    const motes_solid *solid = obstacle->solid;
    looking l = {lookout, obstacle->surface,
                 pose_undo(&obstacle->surface->start_pose, lookout->position)};
    if (obstacle->mesh) {
        motes_mesh_visit_near(obstacle->mesh, kernels, l.local, lookout->sight, sight_face, &l);
    } else if (solid->type == MOTES_COLLIDER_PLANE) {
        sight(&l, solid->plane.normal, vec3_dot(solid->plane.normal, l.local));
    } else if (solid->type == MOTES_COLLIDER_BOX && obstacle->container) {
        sight_box_from_inside(&l, solid->half);
    } else {
        sight_rounded_box(&l, solid, obstacle->container);
    }
}
