/* The particle is first carried out of its plane with the surface, which keeps it on its own side,
 * and then slides back to the plane along the surface. */
#include "step/collide/flat.h"

#include "geometry/probe.h"
#include "geometry/shapes.h"

enum {
    MOST_PUSHES = 8
};

typedef struct face {
    motes_vec3 normal;
    float distance;
} face;

static void keep_nearest(void *context, motes_vec3 front, motes_vec3 normal, float distance) {
    (void)front;
    face *nearest = context;
    if (distance < nearest->distance) {
        *nearest = (face){normal, distance};
    }
}

/* In the collider's frame. The distance is infinite if there is none within `reach`. */
static face nearest_face(const motes_solid *solid, const motes_kernels *kernels, motes_vec3 point,
                         float reach) {
    const motes_collider_shape *shape = motes_shape_of(solid);
    face nearest = {vec3_all(0), INFINITY};
    if (!solid->container || !shape->walls) {
        shape->visit_near(solid, kernels, point, reach, keep_nearest, &nearest);
        if (nearest.distance < INFINITY || solid->mesh || !shape->walls) {
            return nearest;
        }
    }
    /* The point is in a container, or on or in a solid box. */
    motes_half_space box[6];
    const motes_half_space *walls = NULL;
    const uint32_t count = shape->walls(solid, box, &walls);
    for (uint32_t w = 0; w < count; w++) {
        keep_nearest(&nearest, walls[w].normal, walls[w].normal,
                     vec3_dot(walls[w].normal, point) - walls[w].level);
    }
    return solid->container ? nearest : (face){vec3_scale(nearest.normal, -1), -nearest.distance};
}

/* The first face that a sphere of `radius` meets on its way, and how far in front of it `to` is. */
static face face_in_way(const motes_solid *solid, const motes_kernels *kernels, motes_vec3 from,
                        motes_vec3 to, float radius) {
    if (!solid->mesh || solid->container) {
        const face nearest = nearest_face(solid, kernels, to, radius);
        return nearest.distance < radius ? nearest : (face){vec3_all(0), INFINITY};
    }
    const dvec travel = dvec_sub(dvec_of(to), dvec_of(from));
    const motes_finding hit = motes_mesh_probe(
        solid->mesh, kernels, &(motes_probe){dvec_of(from), travel, radius, radius});
    if (hit.fraction > 1) {
        return (face){vec3_all(0), INFINITY};
    }
    return (face){dvec_rounded(hit.normal),
                  radius + (float)((1 - hit.fraction) * dvec_dot(hit.normal, travel))};
}

motes_vec3 motes_ride_in_plane(const motes_plan *plan, const motes_placed *placed, motes_vec3 at,
                               motes_vec3 shift, float radius) {
    const int axis = plan->locked_axis;
    const motes_vec3 level = vec3_without(shift, axis);
    const float way = vec3_length(shift);
    if (vec3_axis(shift, axis) == 0 || !motes_leaves_plane(placed, axis) || !(way < 1e18f)) {
        return level;
    }
    const motes_solid *solid = &placed->solid;
    const motes_pose *pose = &placed->surface.pose;
    const motes_vec3 carried = pose_undo(pose, vec3_add(at, shift));
    const float tolerance =
        (2 * vec3_largest(at) + vec3_largest(pose->position) + way + radius) * MOTES_TOLERANCE +
        MOTES_LEAST_TOLERANCE + (solid->mesh ? (float)solid->mesh->clearance.least_tolerance : 0);
    const float rest = radius + 2 * (float)MOTES_MESH_SKIN * tolerance;
    const float reach = 2 * rest + way + 64 * tolerance;
    face next = nearest_face(solid, plan->kernels, carried, reach);
    if (!(fabsf(next.distance) < reach)) {
        return level;
    }
    /* A probe of a mesh must start clear of it. */
    const float room = solid->mesh && !solid->container ? motes_min(next.distance, rest) : rest;
    const float slim = motes_max(room - tolerance, room / 2);
    next.distance -=
        vec3_axis(basis_apply(&pose->basis, next.normal), axis) * vec3_axis(shift, axis);
    motes_vec3 ride = level, last = vec3_all(0);
    for (int push = 0; push < MOST_PUSHES && next.distance < INFINITY; push++) {
        const motes_vec3 flat = vec3_without(basis_apply(&pose->basis, next.normal), axis);
        const float length = vec3_length(flat), depth = rest - next.distance;
        /* A face that nearly lies in the plane would take the particle far away. */
        if (fabsf(depth) < length * reach * (depth > 0 ? 1000.0f : 10.0f)) {
            const motes_vec3 normal = vec3_scale(flat, 1 / length);
            /* In a sharp corner, a push must go along the last face and not into it. */
            const float cosine = motes_min(vec3_dot(normal, last), 0);
            const float sine_squared = 1 - cosine * cosine;
            if (!(sine_squared > MOTES_CREASE)) {
                break;
            }
            ride = vec3_along(ride, vec3_along(normal, last, -cosine),
                              depth / (length * sine_squared));
            last = normal;
        }
        next =
            face_in_way(solid, plan->kernels, carried, pose_undo(pose, vec3_add(at, ride)), slim);
    }
    const motes_box *bounds = &placed->surface.bounds;
    const bool is_flung = solid->bounded && vec3_length(vec3_sub(ride, level)) >
                                                vec3_length(vec3_sub(bounds->max, bounds->min));
    return is_flung ? level : ride;
}
