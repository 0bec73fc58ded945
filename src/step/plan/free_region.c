#include "step/plan/free_region.h"

#include "geometry/shapes.h"

/* It leaves the lists alone, which are most of the region's cache lines. */
static void lift_bounds(motes_free_region *free_region) {
    free_region->kind = MOTES_FREE_REGION_NONE;
    free_region->min = vec3_all(-INFINITY);
    free_region->max = vec3_all(INFINITY);
    free_region->plane_count = free_region->obstacle_count = 0;
}

/* A plane across an axis is cheaper as a side of the box. */
static bool add_side(motes_free_region *free_region, motes_half_space plane) {
    float *const min[3] = {&free_region->min.x, &free_region->min.y, &free_region->min.z};
    float *const max[3] = {&free_region->max.x, &free_region->max.y, &free_region->max.z};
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
        bool is_floor = axis == 1 && along > 0 && free_region->kind != MOTES_FREE_REGION_FULL;
        free_region->kind = is_floor ? MOTES_FREE_REGION_FLOOR : MOTES_FREE_REGION_FULL;
        return true;
    }
    return false;
}

static bool add_plane(motes_free_region *free_region, motes_half_space plane, float max_radius) {
    plane.level += max_radius;
    if (add_side(free_region, plane)) {
        return true;
    }
    if (free_region->plane_count == MOTES_FREE_REGION_PLANES) {
        return false;
    }
    free_region->planes[free_region->plane_count++] = plane;
    free_region->kind = MOTES_FREE_REGION_FULL;
    return true;
}

static void add_box(motes_free_region *free_region, motes_box box) {
    free_region->min = vec3_max(free_region->min, box.min);
    free_region->max = vec3_min(free_region->max, box.max);
    free_region->kind = MOTES_FREE_REGION_FULL;
}

static motes_box inside_of(const motes_placed *placed, float max_radius) {
    const motes_pose *pose = &placed->surface.pose;
    const motes_solid *solid = &placed->solid;
    const float margin = max_radius + 0x1p-16f * (vec3_largest(pose->position) +
                                                  vec3_largest(solid->half) + solid->radius + 1);
    const bool is_aligned = pose->basis.x.y == 0 && pose->basis.x.z == 0 && pose->basis.y.z == 0;
    const motes_vec3 half = motes_shape_of(solid)->inner_half(solid, is_aligned, margin);
    return (motes_box){vec3_sub(pose->position, half), vec3_add(pose->position, half)};
}

/* Cuts the region down by a plane or a container. False if no region can describe what is left. */
static bool add_unbounded(motes_free_region *free_region, const motes_collider_row *collider,
                          float max_radius) {
    const motes_collider_shape *shape = motes_shape_of(&collider->placed.solid);
    if (collider->placed.surface.moving || !(shape->is_endless || shape->inner_half)) {
        return false;
    }
    if (shape->is_endless) {
        return add_plane(free_region, collider->placed.surface.plane, max_radius);
    }
    add_box(free_region, inside_of(&collider->placed, max_radius));
    return true;
}

/* Cuts `clear` short of the obstacle, on the side that leaves the most room around `seed`. */
static void keep_clear(motes_box *clear, const motes_box *obstacle, motes_vec3 seed,
                       float max_radius) {
    const motes_box near = {vec3_sub(obstacle->min, vec3_all(max_radius)),
                            vec3_add(obstacle->max, vec3_all(max_radius))};
    /* One branch, which is seldom taken, in place of six that cannot be foreseen. */
    const motes_vec3 gaps =
        vec3_max(vec3_sub(near.min, clear->max), vec3_sub(clear->min, near.max));
    if (motes_max(motes_max(gaps.x, gaps.y), gaps.z) > 0) {
        return;
    }
    float *const sides[6] = {&clear->max.x, &clear->max.y, &clear->max.z,
                             &clear->min.x, &clear->min.y, &clear->min.z};
    const float edges[6] = {near.min.x, near.min.y, near.min.z, near.max.x, near.max.y, near.max.z};
    const float rooms[6] = {edges[0] - seed.x, edges[1] - seed.y, edges[2] - seed.z,
                            seed.x - edges[3], seed.y - edges[4], seed.z - edges[5]};
    int best = 0;
    for (int side = 1; side < 6; side++) {
        best = rooms[side] > rooms[best] ? side : best;
    }
    *sides[best] = nextafterf(edges[best], best < 3 ? -INFINITY : INFINITY);
}

static float just_beyond(float edge, float margin) {
    return nextafterf(edge + margin, copysignf(INFINITY, margin));
}

/* A few bounded colliders are obstacles, which particles can pass on every side. Among more, the
 * region is only the box that is `clear` of them all. */
static void add_bounded(motes_free_region *free_region, const motes_step_constants *constants,
                        const motes_box *const *bounds, uint32_t count) {
    if (count > MOTES_FREE_REGION_OBSTACLES) {
        add_box(free_region, constants->clear);
        return;
    }
    const float margin = fabsf(constants->max_radius);
    for (uint32_t i = 0; i < count; i++) {
        const motes_vec3 min = bounds[i]->min, max = bounds[i]->max;
        free_region->obstacles[i] =
            (motes_box){vec3(just_beyond(min.x, -margin), just_beyond(min.y, -margin),
                             just_beyond(min.z, -margin)),
                        vec3(just_beyond(max.x, margin), just_beyond(max.y, margin),
                             just_beyond(max.z, margin))};
    }
    free_region->obstacle_count = count;
    if (free_region->kind != MOTES_FREE_REGION_FULL) {
        free_region->kind = MOTES_FREE_REGION_OPEN;
    }
}

/* The first plane that particles bounce off is the fused bounce's ground. That kernel has a free
 * region of its own, which every other collider bounds. */
static void add_to_ground_bounce(motes_step_constants *constants, const motes_plan *plan,
                                 uint32_t place) {
    const motes_collider_row *collider = &plan->colliders[place];
    motes_ground_bounce *ground_bounce = &constants->ground_bounce;
    if (constants->bounces_on_ground || !motes_shape_of(&collider->placed.solid)->is_endless ||
        collider->response >= MOTES_RESPONSE_STICK) {
        (void)add_unbounded(&ground_bounce->free_region, collider,
                            constants->max_radius); /* fails only if the main region has */
        return;
    }
    constants->bounces_on_ground = true;
    ground_bounce->collider = place;
    ground_bounce->world_dt = (float)motes_clock_dt(&plan->clock);
    ground_bounce->ground = collider->placed.surface.plane;
    ground_bounce->restitution = collider->placed.surface.restitution;
    ground_bounce->friction = collider->placed.surface.friction;
}

void motes_derive_free_region(motes_step_constants *constants, const motes_plan *plan,
                              float max_radius, motes_vec3 seed) {
    constants->bounces_on_ground = false;
    constants->first_unbounded = constants->end_unbounded = 0;
    constants->max_radius = max_radius;
    const bool is_hasty = constants->is_hasty;
    const float far = is_hasty ? -INFINITY : INFINITY;
    constants->clear = (motes_box){vec3_all(-far), vec3_all(far)};
    lift_bounds(&constants->free_region);
    lift_bounds(&constants->ground_bounce.free_region);
    constants->has_free_region = true;
    const motes_box *bounds[MOTES_FREE_REGION_OBSTACLES];
    uint32_t bounded = 0, traits = 0;
    for (uint32_t c = 0; c < plan->collider_count; c++) {
        const motes_collider_row *collider = &plan->colliders[c];
        if (!(collider->layers & constants->audience.layers)) {
            continue;
        }
        traits |= collider->traits;
        if (collider->placed.solid.bounded) {
            bounds[bounded++ % MOTES_FREE_REGION_OBSTACLES] = &collider->placed.surface.bounds;
            if (!is_hasty) {
                keep_clear(&constants->clear, &collider->placed.surface.bounds, seed, max_radius);
            }
            continue;
        }
        constants->first_unbounded = constants->end_unbounded ? constants->first_unbounded : c;
        constants->end_unbounded = c + 1;
        constants->has_free_region = constants->has_free_region &&
                                     add_unbounded(&constants->free_region, collider, max_radius);
        add_to_ground_bounce(constants, plan, c);
    }
    const uint32_t responses = traits & MOTES_ANY_RESPONSE;
    constants->collides = responses != 0;
    constants->sticks_or_kills = responses >> MOTES_RESPONSE_STICK != 0;
    constants->kills = (responses >> MOTES_RESPONSE_KILL & 1) != 0;
    constants->has_obstacles = (traits & MOTES_IS_OBSTACLE) != 0;
    constants->colliders_change = (traits & MOTES_IS_CHANGING) != 0;
    constants->has_two_sided = (traits & MOTES_IS_TWO_SIDED) != 0;
    constants->has_hollows = (traits & MOTES_HAS_SMOOTH_HOLLOWS) != 0;
    constants->has_bounded = bounded > 0;
    if (constants->has_bounded) {
        add_bounded(&constants->free_region, constants, bounds, bounded);
        add_bounded(&constants->ground_bounce.free_region, constants, bounds, bounded);
    }
    constants->ground_bounce.moving = constants->colliders_change;
    /* Explicit Euler responds to a mere touch, which a free region does not see. */
    if ((constants->collides && constants->method->lead > 0) ||
        (is_hasty && bounded > MOTES_FREE_REGION_OBSTACLES)) {
        constants->has_free_region = false;
    }
}
