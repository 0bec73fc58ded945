#ifndef MOTES_KERNELS_REFERENCE_CROWD_AVOID_H
#define MOTES_KERNELS_REFERENCE_CROWD_AVOID_H

#include "kernels/reference/crowd/agent_batch.h"

/* Vectors here have a y of no meaning. */
typedef struct speed_bound {
    motes_vec3 normal;
    float least;
} speed_bound;

typedef struct walker_plan {
    seen_agent self;
    float max_speed, inverse_horizon;
    speed_bound bounds[MOTES_MAX_BOUNDS];
    uint32_t count, hard_count;
} walker_plan;

typedef struct encounter {
    motes_vec3 offset, closing;
    float squared, touching;
} encounter;

static float ground_dot(motes_vec3 a, motes_vec3 b) {
    return a.x * b.x + a.z * b.z;
}

static motes_vec3 to_the_right(motes_vec3 a) {
    return vec3(-a.z, 0, a.x);
}

static bool meets_neighbor(const motes_agent_batch *batch, uint32_t i, uint32_t n, encounter *e) {
    uint32_t row = batch->neighbors[n][i];
    seen_agent self = agent_in_row(batch, batch->self[i]), other = agent_in_row(batch, row);
    e->touching = self.radius + other.radius;
    e->offset = vec3_sub(other.x, self.x);
    if (row == batch->self[i] || fabsf(e->offset.y) > e->touching) {
        return false;
    }
    if (ground_dot(e->offset, e->offset) < MOTES_NO_LENGTH) {
        e->offset = pretended_offset(batch->self[i], row);
    }
    e->squared = motes_max(ground_dot(e->offset, e->offset), MOTES_NO_LENGTH);
    e->closing = vec3_sub(self.v, other.v);
    return true;
}

static void keep_to_own_half(walker_plan *plan, const encounter *e, float dt) {
    float distance = sqrtf(e->squared);
    float allowed = motes_max(distance - e->touching, 0) * (0.5f / dt);
    if (!(distance < e->touching * MOTES_TANGLED) && !(allowed >= plan->max_speed)) {
        plan->bounds[plan->count++] = (speed_bound){vec3_scale(e->offset, -1 / distance), -allowed};
    }
}

static void share_the_avoidance(walker_plan *plan, const encounter *e, float dt) {
    float reach = e->touching * MOTES_PASSING_MARGIN, depth;
    bool too_close = e->squared <= reach * reach;
    float inverse_horizon = too_close ? 1 / motes_max(dt, MOTES_PARTING) : plan->inverse_horizon;
    motes_vec3 w = vec3_sub(e->closing, vec3_scale(e->offset, inverse_horizon)), normal;
    float ahead = ground_dot(w, e->offset);
    if (too_close || (ahead < 0 && ahead * ahead > reach * reach * ground_dot(w, w))) {
        float length = nonzero_root(ground_dot(w, w));
        normal = vec3_scale(w, 1 / length);
        depth = reach * inverse_horizon - length;
    } else {
        motes_vec3 side = to_the_right(e->offset);
        float leg = nonzero_root(e->squared - reach * reach);
        side = vec3_scale(side, ground_dot(side, w) < 0 ? -leg : leg);
        normal = vec3_scale(vec3_sub(side, vec3_scale(e->offset, reach)), 1 / e->squared);
        depth = -ground_dot(e->closing, normal);
    }
    float least = ground_dot(normal, plan->self.v) + depth * 0.5f;
    plan->bounds[plan->count++] =
        (speed_bound){normal, motes_min(least, plan->max_speed * MOTES_MOST_ASKED)};
}

static void list_bounds(walker_plan *plan, const motes_agent_batch *batch, uint32_t i) {
    encounter e;
    plan->count = 0;
    for (uint32_t n = batch->neighbor_count; n-- > 0;) {
        if (meets_neighbor(batch, i, n, &e)) {
            keep_to_own_half(plan, &e, batch->dt);
        }
    }
    plan->hard_count = plan->count;
    for (uint32_t w = 0; w < batch->wall_count; w++) {
        plan->bounds[plan->count++] =
            (speed_bound){VEC3_AT(batch->wall_normal[w], i), batch->wall_least[w][i]};
    }
    for (uint32_t n = 0; n < batch->neighbor_count; n++) {
        if (meets_neighbor(batch, i, n, &e)) {
            share_the_avoidance(plan, &e, batch->dt);
        }
    }
}

static bool slide_along(const walker_plan *plan, const speed_bound *edge,
                        motes_vec3 preferred_velocity, motes_vec3 *velocity) {
    float chord_squared = plan->max_speed * plan->max_speed - edge->least * edge->least;
    if (chord_squared < 0) {
        return false;
    }
    motes_vec3 foot = vec3_scale(edge->normal, edge->least), along = to_the_right(edge->normal);
    float high = sqrtf(motes_max(chord_squared, 0)), low = -high;
    for (const speed_bound *earlier = plan->bounds; earlier < edge; earlier++) {
        float lack = earlier->least - ground_dot(earlier->normal, foot);
        float rate = ground_dot(earlier->normal, along);
        if (rate > MOTES_PARALLEL) {
            low = motes_max(lack / rate, low);
        } else if (rate < -MOTES_PARALLEL) {
            high = motes_min(lack / rate, high);
        } else if (lack > plan->max_speed * MOTES_PARALLEL) {
            return false;
        }
    }
    if (low <= high) {
        *velocity = vec3_along(
            foot, along, motes_min(motes_max(ground_dot(preferred_velocity, along), low), high));
    }
    return low <= high;
}

static motes_vec3 give_way(const walker_plan *plan, speed_bound *bound,
                           motes_vec3 preferred_velocity, motes_vec3 velocity) {
    float reached = ground_dot(bound->normal, velocity);
    for (int retry = 1; retry < MOTES_TRIES; retry++) {
        bound->least = reached + (bound->least - reached) * MOTES_CONCESSION;
        if (slide_along(plan, bound, preferred_velocity, &velocity)) {
            return velocity;
        }
    }
    bound->least = reached + (bound->least - reached) * 0;
    return velocity;
}

static motes_vec3 nearest_allowed(walker_plan *plan, motes_vec3 preferred_velocity) {
    motes_vec3 velocity = preferred_velocity;
    for (uint32_t b = 0; b < plan->count; b++) {
        speed_bound *bound = &plan->bounds[b];
        float reached = ground_dot(bound->normal, velocity);
        if (reached < bound->least && !slide_along(plan, bound, preferred_velocity, &velocity)) {
            velocity = b < plan->hard_count ? vec3_all(0)
                                            : give_way(plan, bound, preferred_velocity, velocity);
        }
    }
    return velocity;
}

static motes_vec3 keep_right(const walker_plan *plan, motes_vec3 preferred_velocity, float turn) {
    float excess = 0;
    for (const speed_bound *bound = plan->bounds; bound < plan->bounds + plan->count; bound++) {
        excess = motes_max(bound->least - ground_dot(bound->normal, preferred_velocity), excess);
    }
    turn *= motes_min(excess / (nonzero_root(ground_dot(preferred_velocity, preferred_velocity)) *
                                MOTES_HINDERED),
                      1);
    return vec3_scale(vec3_along(preferred_velocity, to_the_right(preferred_velocity), turn),
                      1 / sqrtf(1 + turn * turn));
}

static motes_vec3 accelerate(const walker_plan *plan, motes_vec3 target, float max_change) {
    motes_vec3 change = vec3_sub(target, plan->self.v);
    float share = motes_min(max_change / nonzero_root(ground_dot(change, change)), 1);
    for (uint32_t b = 0; b < plan->hard_count; b++) {
        motes_vec3 normal = plan->bounds[b].normal;
        share = motes_max((plan->bounds[b].least - ground_dot(normal, plan->self.v)) /
                              motes_max(ground_dot(normal, change), MOTES_NO_LENGTH),
                          share);
    }
    return share < 1 ? vec3_along(plan->self.v, change, share) : target;
}

static void kernel_avoid(motes_agent_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        walker_plan plan;
        plan.self = agent_in_row(batch, batch->self[i]);
        plan.max_speed = batch->max_speed[i];
        motes_vec3 preferred_velocity = VEC3_AT(batch->preferred_velocity, i);
        preferred_velocity =
            vec3_scale(preferred_velocity,
                       motes_min(plan.max_speed / nonzero_root(ground_dot(preferred_velocity,
                                                                          preferred_velocity)),
                                 1));
        float speed_share =
            ground_dot(plan.self.v, preferred_velocity) /
            motes_max(ground_dot(preferred_velocity, preferred_velocity), MOTES_NO_LENGTH);
        float slowed = motes_min(motes_max(1 - speed_share, 0), 1);
        plan.inverse_horizon =
            motes_min((1 + slowed * MOTES_HORIZON_SHRINK) / batch->horizon[i], 1 / batch->dt);
        list_bounds(&plan, batch, i);
        preferred_velocity =
            keep_right(&plan, preferred_velocity, (slowed + MOTES_LEAST_TURN) * batch->sidestep[i]);
        motes_vec3 chosen =
            accelerate(&plan, nearest_allowed(&plan, preferred_velocity), batch->max_change[i]);
        batch->chosen[0][i] = chosen.x;
        batch->chosen[2][i] = chosen.z;
    }
}

#endif
