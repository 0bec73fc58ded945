/* Finding the launch velocities of one speed that hit a target, with the world's own steps.
 *
 * Near a trial launch velocity u, the path is x(t) + reach(t) * (v - u), exactly so under gravity,
 * drag and wind. Launches of one speed then lie, at each time, on a sphere. The flat shot is when
 * that sphere first takes in the target, and the lob when it leaves it behind. Other forces bend
 * the sphere, so the answer becomes the next trial until it settles. */
#include "base/float_mode.h"
#include "base/sized.h"
#include "query/aim_search.h"
#include "world/state.h"

enum {
    MAX_TRIALS = 60
};

typedef struct problem {
    motes_throws throws;
    motes_vec3 origin, target;
    float speed;
} problem;

/* The target as seen from the sphere's centre, and the sphere's radius for each m/s. */
typedef struct sphere {
    double offset[3], reach;
} sphere;

static sphere sphere_now(const problem *p, motes_vec3 trial, float nudge) {
    float *const *x = p->throws.batch.state.x;
    sphere s = {{0}, 0};
    for (int axis = 0; axis < 3; axis++) {
        s.reach += ((double)x[axis][axis + 1] - x[axis][0]) / nudge / 3;
    }
    for (int axis = 0; axis < 3; axis++) {
        s.offset[axis] =
            vec3_axis(p->target, axis) - (x[axis][0] - s.reach * vec3_axis(trial, axis));
    }
    return s;
}

/* The share of a step at which the target crosses the sphere, or -1. */
static double crossing(sphere from, sphere to, double speed, bool leaving) {
    double growth = speed * (to.reach - from.reach), radius = speed * from.reach;
    double a = -growth * growth, half_b = -radius * growth, c = -radius * radius;
    for (int axis = 0; axis < 3; axis++) {
        double motion = to.offset[axis] - from.offset[axis];
        a += motion * motion;
        half_b += from.offset[axis] * motion;
        c += from.offset[axis] * from.offset[axis];
    }
    double discriminant = half_b * half_b - a * c;
    if (!(discriminant >= 0)) {
        return -1;
    }
    /* This form of the roots also holds when a is 0. */
    double share = c / (-half_b + (leaving ? -1 : 1) * sqrt(discriminant));
    return share > 0 && share <= 1 + 1e-9 ? share : -1;
}

/* Flies `velocity` and replaces it with a better one. Returns the flight in steps, or -1. */
static double improve(problem *p, bool lob, motes_vec3 *velocity) {
    float nudge = p->speed / 8;
    motes_vec3 trial = *velocity, origins[4] = {p->origin, p->origin, p->origin, p->origin};
    motes_vec3 trials[4] = {trial, vec3_add(trial, vec3(nudge, 0, 0)),
                            vec3_add(trial, vec3(0, nudge, 0)), vec3_add(trial, vec3(0, 0, nudge))};
    motes_throws_launch(&p->throws, 4, origins, trials);
    sphere from = sphere_now(p, trial, nudge);
    for (uint32_t step = 0; step < p->throws.def.steps; step++) {
        motes_throws_step(&p->throws);
        sphere to = sphere_now(p, trial, nudge);
        double share = crossing(from, to, p->speed, lob);
        if (share >= 0) {
            float way[3];
            for (int axis = 0; axis < 3; axis++) {
                way[axis] =
                    (float)(from.offset[axis] + (to.offset[axis] - from.offset[axis]) * share);
            }
            float signed_speed =
                from.reach + (to.reach - from.reach) * share < 0 ? -p->speed : p->speed;
            *velocity = vec3_scale(vec3_unit(vec3(way[0], way[1], way[2])), signed_speed);
            return step + share;
        }
        from = to;
    }
    return -1;
}

static bool solve(problem *p, bool lob, motes_vec3 *shot, double *time) {
    motes_vec3 velocity = vec3_all(0);
    double steps = -1;
    float change = INFINITY;
    for (int trial = 0; trial < MAX_TRIALS && change > 1e-6f * p->speed; trial++) {
        motes_vec3 before = velocity;
        steps = improve(p, lob, &velocity);
        if (steps < 0) {
            return false;
        }
        change = vec3_length(vec3_sub(velocity, before));
    }
    /* Rounding in a long flight can keep the last digits moving. */
    if (change > 1e-3f * p->speed) {
        return false;
    }
    *shot = velocity;
    *time = steps * motes_clock_dt(&p->throws.world->context.clock);
    return true;
}

static motes_status find_shots(problem *p, const motes_world *world, const motes_throw_def *def,
                               motes_aim *aim) {
    MOTES_TRY(motes_throws_prepare(&p->throws, world, def));
    MOTES_TRY(motes_throws_check("origin", &p->origin, 1));
    MOTES_TRY(motes_throws_check("target", &p->target, 1));
    MOTES_TRY(motes_check_range("throw", "speed", p->speed, 1e-6, MOTES_HUGE));
    if (vec3_length(vec3_sub(p->target, p->origin)) == 0) {
        return motes_refuse("throw", "target", "is the origin itself");
    }
    p->throws.constants.collides = false;
    motes_aim found = {0};
    if (solve(p, false, &found.flat, &found.flat_time)) {
        found.shots = solve(p, true, &found.lob, &found.lob_time) ? 2 : 1;
    }
    /* A sphere that is bent far enough can miss a target that is in range. */
    if (found.shots < 2 && (p->throws.constants.has_drags || p->throws.constants.has_fields ||
                            p->throws.constants.has_rule_force)) {
        motes_aim searched = motes_aim_search(&p->throws, p->origin, p->target, p->speed);
        found = searched.shots > found.shots ? searched : found;
    }
    return motes_sized_write("motes_aim", aim, &found, sizeof found);
}

motes_status motes_trajectory_aim(const motes_world *world, const motes_throw_def *def,
                                  motes_vec3 origin, motes_vec3 target, float speed,
                                  motes_aim *aim) {
    problem p;
    p.origin = origin;
    p.target = target;
    p.speed = speed;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = find_shots(&p, world, def, aim);
    motes_float_mode_leave(host_mode);
    return status;
}
