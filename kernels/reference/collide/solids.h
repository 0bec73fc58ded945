#include "base/vec3.h"
#include "kernels/kernels.h"

#include <float.h>

/* The nearest point of a surface, as a distance and the normal there. */
typedef struct nearest {
    float gap;
    motes_vec3 normal;
} nearest;

static nearest nearest_on_capsule(const motes_solid *capsule, motes_vec3 p) {
    p.y -= motes_max(motes_min(p.y, capsule->half.y), -capsule->half.y);
    float distance = vec3_length(p);
    motes_vec3 normal = distance > FLT_MIN ? vec3_scale(p, 1 / distance) : vec3(1, 0, 0);
    return (nearest){distance - capsule->radius, normal};
}

/* On an edge, the face that the travel meets head on wins, or a point could slip between boxes. */
static nearest nearest_on_box(motes_vec3 half, motes_vec3 p, motes_vec3 travel, float tolerance) {
    motes_vec3 side = vec3(copysignf(1, p.x), copysignf(1, p.y), copysignf(1, p.z));
    motes_vec3 beyond = vec3_sub(vec3_abs(p), half), outside = vec3_max(beyond, vec3_all(0));
    float distance = vec3_length(outside);
    if (distance > tolerance) {
        outside = vec3(outside.x * side.x, outside.y * side.y, outside.z * side.z);
        return (nearest){distance, vec3_scale(outside, 1 / distance)};
    }
    float favor = (tolerance + tolerance) / motes_max(vec3_largest(travel), tolerance);
    float x = beyond.x - side.x * travel.x * favor, y = beyond.y - side.y * travel.y * favor;
    float z = beyond.z - side.z * travel.z * favor;
    if (motes_max(x, y) < z) {
        return (nearest){beyond.z, vec3(0, 0, side.z)};
    }
    return x < y ? (nearest){beyond.y, vec3(0, side.y, 0)}
                 : (nearest){beyond.x, vec3(side.x, 0, 0)};
}

static nearest nearest_on_solid(const motes_solid *solid, motes_vec3 p, motes_vec3 travel,
                                float tolerance) {
    switch (solid->type) {
    case MOTES_COLLIDER_PLANE:
        return (nearest){vec3_dot(solid->plane.normal, p) - solid->plane.level,
                         solid->plane.normal};
    case MOTES_COLLIDER_BOX:
        return nearest_on_box(solid->half, p, travel, tolerance);
    case MOTES_COLLIDER_SPHERE:
    case MOTES_COLLIDER_CAPSULE:
        return nearest_on_capsule(solid, p);
    case MOTES_COLLIDER_GEOMETRY:
        break; /* motes_mesh_sweep takes these, so nothing is near */
    }
    return (nearest){INFINITY, vec3_all(0)};
}

/* Sliding level with a face, as from one box to the next, is not a hit on the box's side. */
static bool grazes_box(motes_vec3 half, motes_vec3 from, motes_vec3 to, float clearance) {
    for (int axis = 0; axis < 3; axis++) {
        float a = vec3_axis(from, axis), b = vec3_axis(to, axis),
              face = vec3_axis(half, axis) + clearance;
        if (face <= motes_min(a, b) || motes_max(a, b) <= -face) {
            return true;
        }
    }
    return false;
}

static bool reaches(const motes_paths *paths, uint32_t i, float end_gap, motes_vec3 normal) {
    if (paths->pressing_hits && end_gap < paths->tolerance[i]) {
        motes_vec3 v = VEC3_AT(paths->velocity, i);
        if (vec3_dot(normal, v) < -MOTES_PRESSING * vec3_length(v)) {
            return true;
        }
    }
    return end_gap < paths->slack * paths->tolerance[i];
}

static void offer_hit(motes_paths *paths, uint32_t i, float fraction, float gap,
                      motes_vec3 normal) {
    if (fraction < paths->fraction[i]) {
        motes_set_bit(paths->hit, i);
        paths->fraction[i] = fraction;
        paths->gap[i] = gap;
        VEC3_PUT(paths->normal, i, normal);
    }
}

/* The distance to a convex shape is a convex function of the way travelled, so Newton's method
 * nears the first hit from outside and never passes it. */
static void sweep_lane_on_solid(const motes_solid *solid, motes_paths *paths, uint32_t i) {
    motes_vec3 from = VEC3_AT(paths->from, i), to = VEC3_AT(paths->to, i),
               travel = vec3_sub(to, from);
    float radius = motes_lane(paths->radius, i), tolerance = paths->tolerance[i], way = 0;
    if (solid->type == MOTES_COLLIDER_BOX && paths->slack < 0 && !paths->pressing_hits &&
        grazes_box(solid->half, from, to, radius - tolerance)) {
        return;
    }
    for (int step = 0; step < MOTES_NEWTON_STEPS; step++) {
        nearest here = nearest_on_solid(solid, vec3_along(from, travel, way), travel, tolerance);
        float gap = here.gap - radius, rate = vec3_dot(here.normal, travel);
        bool inside = step == 0 && gap < MOTES_SUNK * tolerance;
        if (!inside && !reaches(paths, i, gap + rate * (1 - way), here.normal)) {
            return;
        }
        if (gap <= tolerance || step == MOTES_NEWTON_STEPS - 1) {
            float start_gap = inside ? gap : 0;
            offer_hit(paths, i, way, step == 0 ? start_gap : -(way * rate), here.normal);
            return;
        }
        way = motes_min(way - gap / rate, 1);
    }
}

static void kernel_sweep_solid(const motes_solid *solid, motes_paths *paths) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->fraction[i] >= 0) {
            sweep_lane_on_solid(solid, paths, i);
        }
    }
}

static nearest nearest_inside(const motes_solid *capsule, motes_vec3 p, float radius) {
    nearest wall = nearest_on_capsule(capsule, p);
    return (nearest){-wall.gap - motes_min(radius, capsule->radius), vec3_scale(wall.normal, -1)};
}

/* From inside it is the other way round: Newton's method comes back from the path's end. */
static void sweep_lane_in_hollow(const motes_solid *capsule, motes_paths *paths, uint32_t i) {
    motes_vec3 from = VEC3_AT(paths->from, i), to = VEC3_AT(paths->to, i),
               travel = vec3_sub(to, from);
    float radius = motes_lane(paths->radius, i), tolerance = paths->tolerance[i], way = 1;
    nearest start = nearest_inside(capsule, from, radius),
            here = nearest_inside(capsule, to, radius);
    if (start.gap < MOTES_SUNK * tolerance) {
        offer_hit(paths, i, 0, start.gap, start.normal);
        return;
    }
    if (!reaches(paths, i, here.gap, here.normal)) {
        return;
    }
    /* The tangent here bears the forces without damping the motion, but leads out again. The next
     * round takes the one at the end, which leads back to the wall. */
    if (start.gap <= tolerance &&
        vec3_dot(start.normal, travel) <= MOTES_GRAZING_SLOPE * vec3_length(travel)) {
        offer_hit(paths, i, 0, 0, paths->slack < 0 ? here.normal : start.normal);
        return;
    }
    for (int step = 0; step < MOTES_NEWTON_STEPS && here.gap < -tolerance; step++) {
        way = motes_max(way - here.gap / motes_min(vec3_dot(here.normal, travel), -FLT_MIN), 0);
        here = nearest_inside(capsule, vec3_along(from, travel, way), radius);
    }
    offer_hit(paths, i, way, -(way * vec3_dot(here.normal, travel)), here.normal);
}

static void kernel_sweep_hollow(const motes_solid *capsule, motes_paths *paths) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->fraction[i] >= 0) {
            sweep_lane_in_hollow(capsule, paths, i);
        }
    }
}
