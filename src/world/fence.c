#include "world/fence.h"

#include "kernels/vec3.h"
#include "world/state.h"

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

void motes_fence_derive(motes_dynamics *dynamics, const motes_world *world, float max_radius) {
    dynamics->collides = motes_count_of(world, MOTES_COLLIDERS) > 0;
    /* Explicit Euler responds to a mere touch, which a fence does not see. */
    bool touchy = dynamics->collides && dynamics->method->lead > 0;
    dynamics->fenced = !touchy && build_fence(&dynamics->fence, world, max_radius);
}
