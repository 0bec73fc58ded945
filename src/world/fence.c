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

static bool add_plane(motes_fence *fence, motes_half_space plane, float max_radius) {
    plane.level += max_radius;
    if (add_side(fence, plane)) {
        return true;
    }
    if (fence->plane_count == MOTES_FENCE_PLANES) {
        return false;
    }
    fence->planes[fence->plane_count++] = plane;
    fence->kind = MOTES_FENCE_FULL;
    return true;
}

static void add_box(motes_fence *fence, motes_box box) {
    fence->min = vec3_max(fence->min, box.min);
    fence->max = vec3_min(fence->max, box.max);
    fence->kind = MOTES_FENCE_FULL;
}

/* A box well inside a container: most of it if it is a box that is not turned, else a cube. */
static motes_box inside_of(const motes_placed *placed, float max_radius) {
    const motes_pose *pose = &placed->surface.pose;
    motes_vec3 half = placed->solid.half;
    bool is_box = placed->solid.type == MOTES_COLLIDER_BOX;
    float margin = max_radius + 0x1p-16f * (vec3_largest(pose->position) + vec3_largest(half) +
                                            placed->solid.radius + 1);
    if (is_box && pose->basis.x.y == 0 && pose->basis.x.z == 0 && pose->basis.y.z == 0) {
        half = vec3_sub(half, vec3_all(margin));
    } else {
        float inradius =
            is_box ? motes_min(motes_min(half.x, half.y), half.z) : placed->solid.radius;
        half = vec3_all((inradius - margin) * 0.577f);
    }
    return (motes_box){vec3_sub(pose->position, half), vec3_add(pose->position, half)};
}

static bool add_unbounded(motes_fence *fence, const motes_collider_record *collider,
                          float max_radius) {
    if (collider->placed.surface.moving || collider->mesh) {
        return false;
    }
    if (collider->def.type == MOTES_COLLIDER_PLANE) {
        return add_plane(fence, collider->placed.surface.plane, max_radius);
    }
    add_box(fence, inside_of(&collider->placed, max_radius));
    return true;
}

/* Cuts `clear` short of the obstacle, on the side that leaves the most room around `seed`. */
static void keep_clear(motes_box *clear, const motes_box *obstacle, motes_vec3 seed,
                       float max_radius) {
    float *const sides[6] = {&clear->max.x, &clear->max.y, &clear->max.z,
                             &clear->min.x, &clear->min.y, &clear->min.z};
    float best_room = -INFINITY, best_cut = 0;
    int best = 0;
    for (int side = 0; side < 6; side++) {
        float sign = side < 3 ? 1.0f : -1.0f;
        float edge = side < 3 ? vec3_axis(obstacle->min, side) - max_radius
                              : vec3_axis(obstacle->max, side - 3) + max_radius;
        float cut = nextafterf(edge, -sign * INFINITY),
              room = sign * (cut - vec3_axis(seed, side % 3));
        if (sign * *sides[side] <= sign * cut) {
            return;
        }
        if (room > best_room) {
            best_room = room;
            best_cut = cut;
            best = side;
        }
    }
    *sides[best] = best_cut;
}

/* The first plane that particles can bounce off is the skim's ground, and outside its fence. */
static void add_to_skim(motes_dynamics *dynamics, const motes_collider_record *collider) {
    motes_skim *skim = &dynamics->skim;
    if (dynamics->skims || collider->def.type != MOTES_COLLIDER_PLANE ||
        collider->def.response >= MOTES_RESPONSE_STICK) {
        (void)add_unbounded(&skim->fence, collider,
                            dynamics->max_radius); /* as the larger fence did */
        return;
    }
    dynamics->skims = true;
    skim->ground = collider->placed.surface.plane;
    skim->restitution = collider->placed.surface.restitution;
    skim->friction = collider->placed.surface.friction;
}

void motes_fence_derive(motes_dynamics *dynamics, const motes_world *world, float max_radius) {
    const motes_source *source =
        (const motes_source *)motes_object_lookup(world, MOTES_EMITTERS, dynamics->emitter.id);
    motes_vec3 seed = source ? source->def.position : vec3_all(0);
    dynamics->max_radius = max_radius;
    dynamics->clear = (motes_box){vec3_all(-INFINITY), vec3_all(INFINITY)};
    dynamics->fence = (motes_fence){.min = dynamics->clear.min, .max = dynamics->clear.max};
    dynamics->skim.fence = dynamics->fence;
    dynamics->fenced = true;
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(world, c);
        if (!(collider->def.layers & dynamics->layers)) {
            continue;
        }
        dynamics->collides = true;
        dynamics->has_sheets |= collider->sheet;
        dynamics->catches |= collider->def.response >= MOTES_RESPONSE_STICK;
        dynamics->kills |= collider->def.response == MOTES_RESPONSE_KILL;
        dynamics->colliders_change |= collider->changing;
        if (collider->bounded) {
            dynamics->has_bounded = true;
            keep_clear(&dynamics->clear, &collider->placed.surface.bounds, seed, max_radius);
            continue;
        }
        dynamics->first_unbounded = dynamics->end_unbounded ? dynamics->first_unbounded : c;
        dynamics->end_unbounded = c + 1;
        dynamics->fenced =
            dynamics->fenced && add_unbounded(&dynamics->fence, collider, max_radius);
        add_to_skim(dynamics, collider);
    }
    if (dynamics->has_bounded) {
        add_box(&dynamics->fence, dynamics->clear);
        add_box(&dynamics->skim.fence, dynamics->clear);
    }
    /* Explicit Euler responds to a mere touch, which a fence does not see. */
    if (dynamics->collides && dynamics->method->lead > 0) {
        dynamics->fenced = false;
    }
}
