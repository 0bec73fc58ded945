#include "world/dynamics.h"

#include "kernels/vec3.h"
#include "world/state.h"

const motes_method *motes_method_of(motes_integrator integrator) {
    static const motes_method methods[] = {
        [MOTES_SEMI_IMPLICIT] = {MOTES_KICK_DRIFT, {1, 0}, {0, 0}, -0.5f, false},
        [MOTES_EXPLICIT_EULER] = {MOTES_DRIFT_KICK, {0, 1}, {0, 0}, 0.5f, false},
        [MOTES_VELOCITY_VERLET] = {MOTES_KICK_DRIFT_KICK, {0.5f, 0}, {0, 0.5f}, 0, false},
        /* Time-corrected Stormer-Verlet, keeping (x - previous x) / h in place of previous x. */
        [MOTES_POSITION_VERLET] = {MOTES_KICK_DRIFT, {0.5f, 0}, {0.5f, 0}, -0.5f, true}};
    return &methods[integrator];
}

/* Several drags act as one, toward the mean of their winds weighted by rate. */
static void sum_forces(motes_dynamics *dynamics, const motes_world *world) {
    double pull[3] = {0, 0, 0}, drag = 0;
    for (uint32_t f = 0; f < motes_count_of(world, MOTES_FORCES); f++) {
        const motes_force_def *def = &motes_force_at(world, f)->def;
        dynamics->has_fields |= motes_force_is_field(def);
        drag += def->type == MOTES_FORCE_DRAG ? def->rate : 0;
        for (int axis = 0; axis < 3; axis++) {
            if (def->type == MOTES_FORCE_GRAVITY) {
                dynamics->gravity[axis] += vec3_axis(def->acceleration, axis);
            } else if (def->type == MOTES_FORCE_DRAG) {
                pull[axis] += (double)def->rate * vec3_axis(def->wind, axis);
            }
        }
    }
    if (drag > 0) {
        dynamics->drag = (float)drag;
        dynamics->wind =
            vec3((float)(pull[0] / drag), (float)(pull[1] / drag), (float)(pull[2] / drag));
    }
}

/* Through the kernels, on a particle at rest, so that gliding rounds exactly as they do. */
static motes_even_kick derive_kick(motes_dynamics *dynamics, const motes_kernels *kernels,
                                   int which) {
    float decay[MOTES_GROUP], gain[MOTES_GROUP], v[3][MOTES_GROUP] = {{0}};
    motes_lanes length = {&dynamics->length, false};
    motes_kick_span span = {length, length, dynamics->method->earlier[which],
                            dynamics->method->later[which], dynamics->drag};
    kernels->kick_factors(&span, 1, decay, gain);
    dynamics->decay[which] = decay[0];
    dynamics->gain[which] = gain[0];

    motes_kick kick = {.decay = {decay, false}, .gain = {gain, false}, .wind = dynamics->wind};
    for (int axis = 0; axis < 3; axis++) {
        kick.acceleration[axis] = (motes_lanes){&dynamics->gravity[axis], false};
        v[axis][0] = -0.0f; /* the one value that leaves whatever is added to it unchanged */
    }
    kernels->kick(&kick, (float *[3]){v[0], v[1], v[2]}, 1);
    return (motes_even_kick){decay[0], VEC3_AT(v, 0)};
}

/* A plane across an axis is cheaper as a side of the box. */
static bool add_side(motes_fence *fence, motes_half_space plane) {
    float *const min[3] = {&fence->min.x, &fence->min.y, &fence->min.z};
    float *const max[3] = {&fence->max.x, &fence->max.y, &fence->max.z};
    for (int axis = 0; axis < 3; axis++) {
        float along = vec3_axis(plane.normal, axis);
        if (vec3_axis(plane.normal, (axis + 1) % 3) != 0 ||
            vec3_axis(plane.normal, (axis + 2) % 3) != 0) {
            continue;
        }
        if (along > 0) {
            *min[axis] = motes_max(*min[axis], plane.level);
        } else {
            *max[axis] = motes_min(*max[axis], -plane.level);
        }
        bool is_floor = axis == 1 && along > 0 && fence->kind != MOTES_FENCE_FULL;
        fence->kind = is_floor ? MOTES_FENCE_FLOOR : MOTES_FENCE_FULL;
        return true;
    }
    return false;
}

static bool build_fence(motes_fence *fence, const motes_world *world, float max_radius) {
    *fence = (motes_fence){.min = vec3_all(-INFINITY), .max = vec3_all(INFINITY)};
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        motes_half_space plane = motes_collider_at(world, c)->surface.plane;
        plane.level += max_radius;
        if (add_side(fence, plane)) {
            continue;
        }
        if (fence->plane_count == MOTES_FENCE_PLANES) {
            return false;
        }
        fence->planes[fence->plane_count++] = plane;
        fence->kind = MOTES_FENCE_FULL;
    }
    return true;
}

void motes_dynamics_derive(motes_dynamics *dynamics, const motes_world *world, float length,
                           float max_radius) {
    *dynamics = (motes_dynamics){.revision = world->revision,
                                 .method = motes_method_of(world->integrator),
                                 .length = length,
                                 .collides = motes_count_of(world, MOTES_COLLIDERS) > 0};
    sum_forces(dynamics, world);
    dynamics->glide = (motes_glide){.scheme = dynamics->method->scheme, .length = length};
    dynamics->glide.before = derive_kick(dynamics, world->kernels, 0);
    dynamics->glide.after = derive_kick(dynamics, world->kernels, 1);

    /* Explicit Euler responds to a mere touch, which a fence does not see. */
    bool touchy = dynamics->collides && dynamics->method->lead > 0;
    dynamics->glides =
        !dynamics->has_fields && !touchy && build_fence(&dynamics->fence, world, max_radius);
}
