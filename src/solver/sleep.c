/* Bodies joined by pairs form an island, which sleeps only as a whole.
 *
 * Nothing outside has to wake one. Each sleeper compares its forces and what it touches with what
 * they were, which shows a support that has died, a collider that has gone and a teleport alike. */
#include "solver/stages.h"

/* A change in `support` that wakes a body. Each thing that it touches adds MOTES_SKIN or more. */
#define SUPPORT_CHANGE (MOTES_SKIN / 4)
/* Collider contacts are measured in radii, and a point has none. */
#define LEAST_RADIUS 1e-3f

/* A slow body may still be gathering speed, as on a gentle slope. An island is steady if its
 * bodies' speeds have varied by little on average, and none has gained much. These are shares of
 * the sleep speed. The second is larger because a large pile has a few loose grains that knock
 * about. */
#define MEAN_VARIATION 0.001f
#define MOST_GAIN 0.2f

enum {
    AWAKE = 0 /* the root of every island that is awake. Body b is node b + 1 */
};

static bool rides_a_collider(const motes_solver *solver, uint32_t body) {
    bool moves = false;
    for (uint32_t k = 0; k < solver->collider_counts[body]; k++) {
        moves |=
            vec3_largest(motes_member_contact(solver, solver->member_of[body], k).velocity) != 0;
    }
    return moves;
}

void motes_time_rests(const motes_solver *solver, motes_run run, const uint32_t *old_rows,
                      motes_body_cache *rows) {
    static const motes_body_cache restless = {.support = -1};
    const float slow = motes_may_sleep(solver) ? solver->settings.sleep_speed : 0, dt = solver->dt,
                longest = solver->settings.sleep_time;
    for (uint32_t b = run.first; b < run.end; b++) {
        const motes_body *body = &solver->bodies[b];
        const float speed_squared = vec3_dot(body->velocity, body->velocity),
                    squared = motes_max(speed_squared, vec3_dot(body->roll, body->roll));
        rows[b] = restless;
        if (!(squared < slow * slow) || old_rows[b] == 0) {
            continue;
        }
        const motes_body_cache *then = &solver->rows[old_rows[b] - 1];
        if (((then->asleep || body->inverse_mass == 0) && squared > 0) ||
            solver->members[solver->member_of[b]].never_sleeps ||
            (solver->surfaces_move && rides_a_collider(solver, b))) {
            continue;
        }
        const float speed = sqrtf(speed_squared);
        const bool goes_on = then->rest > 0 && !then->asleep;
        rows[b].rest = motes_min(then->rest + dt, longest);
        rows[b].least = motes_min(speed, goes_on ? then->least : speed);
        rows[b].most = motes_max(speed, goes_on ? then->most : speed);
        rows[b].support = then->support;
        rows[b].kick = then->kick;
    }
}

/* Returns whether any island is ready to sleep. Every node is left pointing at its root. */
static bool find_islands(const motes_solver *solver, uint32_t *parents) {
    uint32_t ready = 0;
    parents[AWAKE] = AWAKE;
    const float sleep_time = solver->settings.sleep_time;
    /* Between checks, only those that have a measure of their support are looked at. */
    const float least_support = solver->step % MOTES_STEPS_BETWEEN_CHECKS == 0 ? -1 : 0;
    for (uint32_t body = 0; body < solver->count; body++) {
        const motes_body_cache *cached = &solver->cache.bodies[body];
        const bool is_ready = (cached->rest >= sleep_time) & (cached->support >= least_support);
        parents[body + 1] = (body + 1) * is_ready;
        ready |= parents[body + 1];
    }
    if (!ready) {
        return false;
    }
    motes_join_pairs(solver, parents);
    ready = 0;
    for (uint32_t node = 1; node <= solver->count; node++) {
        ready |= parents[node];
    }
    return ready != 0;
}

/* A contact's part in `support`. It fades to 0 at the edge of the skin, so that a pair that comes
 * and goes there wakes nothing. */
static float nearness(float gap, float radius) {
    return motes_max(MOTES_SKIN - gap / motes_max(radius, LEAST_RADIUS), 0);
}

/* 0 for a floor or a wall, and about the angle for a gentle slope. So tilting one is a change. */
static float slant(motes_vec3 normal, motes_vec3 kick) {
    return fabsf(vec3_dot(normal, kick)) * vec3_length(vec3_cross(normal, kick)) /
           motes_max(vec3_dot(kick, kick), MOTES_LEAST_FLOAT);
}

/* Gives the islands that are not steady another half of the sleep time, and counts them as awake.
 */
static void watch_for_acceleration(motes_solver *solver, uint32_t *parents, float *excess) {
    const float slow = solver->settings.sleep_speed;
    motes_body_cache *cached = solver->cache.bodies;
    motes_fill(excess, 0, solver->count + 1);
    for (uint32_t body = 0; body < solver->count; body++) {
        if (parents[body + 1] == AWAKE) {
            continue;
        }
        const float variation = cached[body].most - cached[body].least,
                    gain = vec3_length(solver->bodies[body].velocity) - cached[body].least;
        excess[parents[body + 1]] +=
            gain > MOST_GAIN * slow ? INFINITY : variation - MEAN_VARIATION * slow;
    }
    for (uint32_t body = 0; body < solver->count; body++) {
        if (parents[body + 1] != AWAKE && excess[parents[body + 1]] > 0) {
            parents[body + 1] = AWAKE;
            cached[body].rest = solver->settings.sleep_time / 2;
            cached[body].least = cached[body].most = vec3_length(solver->bodies[body].velocity);
        }
    }
}

static void measure_supports(const motes_solver *solver, const uint32_t *parents, float *supports) {
    memset(supports, 0, solver->count * sizeof(float));
    for (uint32_t body = 0; body < solver->count; body++) {
        if (parents[body + 1] == AWAKE) {
            continue;
        }
        const uint32_t member = solver->member_of[body];
        motes_sphere a = solver->spheres[body];
        motes_run pairs = motes_pairs_of(solver, body);
        for (uint32_t entry = pairs.first; entry < pairs.end; entry++) {
            uint32_t other = solver->entries.partners[entry];
            motes_sphere b = solver->spheres[other];
            float both = a.radius + b.radius;
            float near = nearness(vec3_length(vec3_sub(a.centre, b.centre)) - both, both);
            supports[body] += near;
            supports[other] += near;
        }
        for (uint32_t k = 0; k < solver->collider_counts[body]; k++) {
            const motes_collider_plane *plane = &solver->collider_planes[k][member];
            supports[body] +=
                nearness(plane->gap, a.radius) *
                (1 + slant(motes_plane_normal(plane), solver->members[member].kick) / MOTES_SKIN);
        }
    }
}

/* Whether the body may sleep in this step. One that has no measure yet gets one, and waits. */
static bool is_undisturbed(const motes_solver *solver, uint32_t body, float support) {
    motes_body_cache *cached = &solver->cache.bodies[body];
    const motes_member *member = &solver->members[solver->member_of[body]];
    const bool is_stale = solver->step % MOTES_STEPS_BETWEEN_CHECKS == 0 && !solver->had_sleepers;
    if (cached->support < 0 || is_stale) {
        cached->support = support;
        cached->kick = member->kick;
        return false;
    }
    float gained = vec3_length(vec3_sub(member->kick, cached->kick)) * solver->settings.sleep_time;
    bool adrift =
        support == 0 && vec3_largest(member->kick) + vec3_largest(member->body.velocity) > 0;
    if (adrift || fabsf(support - cached->support) > SUPPORT_CHANGE ||
        gained > MEAN_VARIATION * solver->settings.sleep_speed * solver->dt) {
        cached->rest = 0;
        cached->support = -1;
        return false;
    }
    return true;
}

void motes_sleep_islands(motes_solver *solver) {
    uint32_t *parents = solver->scratch;
    float *supports = solver->reach; /* the broadphase no longer needs it */
    if (!motes_may_sleep(solver) ||
        (solver->step % MOTES_STEPS_BETWEEN_CHECKS > 1 && !solver->had_sleepers)) {
        return;
    }

    if (!find_islands(solver, parents)) {
        for (uint32_t body = 0; body < solver->count; body++) {
            solver->cache.bodies[body].support = -1;
        }
        return;
    }
    watch_for_acceleration(solver, parents, supports);
    measure_supports(solver, parents, supports);
    uint32_t *disturbed =
        memset(solver->disturbed, 0, (solver->count + (size_t)1) * sizeof(uint32_t));
    disturbed[AWAKE] = true;
    for (uint32_t body = 0; body < solver->count; body++) {
        if (parents[body + 1] == AWAKE) {
            solver->cache.bodies[body].support = -1;
        } else if (!is_undisturbed(solver, body, supports[body])) {
            disturbed[parents[body + 1]] = true;
        }
    }
    for (uint32_t body = 0; body < solver->count; body++) {
        if (!disturbed[parents[body + 1]]) {
            solver->cache.bodies[body].asleep = true;
            solver->bodies[body].velocity = solver->bodies[body].roll = vec3_all(0);
            solver->deltas[body].velocity = vec3_all(0);
            solver->cache.asleep++;
        }
    }
    solver->stats.asleep = solver->cache.asleep;
}

void motes_solver_wake_all(motes_solver *solver) {
    if (!solver) {
        return;
    }
    for (uint32_t row = 0; row < solver->shelf.cache.count + solver->cache.count; row++) {
        solver->rows[row].rest = 0;
        solver->rows[row].fingerprint = 0;
    }
    solver->shelf.surveyed = false; /* so that every member answers the next roll call */
}
