/* One impact in registers: the arithmetic that the stages and the fused kernel share, so that they
 * round alike. */
#ifndef MOTES_KERNELS_VECTOR_COLLIDE_IMPACT_H
#define MOTES_KERNELS_VECTOR_COLLIDE_IMPACT_H

#include "kernels/collide.h"
#include "kernels/vector/vec3.h"

#include <float.h>

/* A bound on the rounding error of a path's distance from a plane. */
VECTOR vf plane_tolerance(v3 normal, vf level, v3 from, v3 to) {
    vf reach = v3_dot(v3_abs(normal), v3_add(v3_abs(from), v3_abs(to)));
    return v_add(v_mul(v_add(reach, v_abs(level)), v_set(MOTES_TOLERANCE)),
                 v_set(MOTES_LEAST_TOLERANCE));
}

VECTOR vf plane_gap(v3 normal, vf level, v3 from, vf tolerance) {
    vf gap = v_sub(v3_dot(normal, from), level);
    return v_unless(
        v_and(v_at_most(v_mul(v_set(MOTES_SUNK), tolerance), gap), v_at_most(gap, tolerance)), gap);
}

VECTOR vf plane_fraction(vf gap, vf end_gap) {
    vf ahead = v_max(gap, v_zero());
    return v_div(ahead, v_max(v_sub(ahead, v_min(end_gap, v_zero())), v_set(FLT_MIN)));
}

/* motes_handover for a vector of lanes. */
VECTOR vf handover_of(const motes_hits *c, uint32_t i, vf velocity_scale) {
    vf time_scale = v_div(v_lanes(c->whole_dt, i), v_set(c->world_dt));
    return v_mul(v_min(time_scale, v_set(1)), velocity_scale);
}

/* In the frame of the surface. The fields are as in motes_hits. */
typedef struct impact {
    v3 normal, from, travel, velocity, acceleration, wind_push;
    vf gap, fraction, remaining, dt, restitution, friction, lead;
    bool any_out_of_step; /* only then are the next two used, as in reference/collide/respond.h */
    vf out_of_step, overtake;
} impact;

VECTOR vf resting_speed_of(const impact *in) {
    vf pull = v3_dot(in->normal, in->acceleration);
    return v_neg(v_add(v_mul(v_min(pull, v_zero()), in->dt),
                       v_min(v3_dot(in->normal, in->wind_push), v_zero())));
}

typedef struct rebound {
    vf rests, impacted;
    vf rise, speed; /* along the normal, at the end of the step */
} rebound;

VECTOR rebound normal_rebound(const impact *in, vf descent, vf speed_in) {
    vf zero = v_zero(), half = v_set(0.5f);
    vf remaining = in->remaining, dt = in->dt;
    vf height = v_max(in->gap, zero);
    vf pull = v3_dot(in->normal, in->acceleration);
    vf mean_speed = v_div(descent, remaining), nearing = v_less(descent, zero);
    if (in->any_out_of_step) {
        vf speed = v_sub(speed_in, v_mul(pull, v_add(v_mul(half, remaining), v_mul(in->lead, dt))));
        mean_speed = v_select(in->out_of_step, speed, mean_speed);
        height =
            v_select(in->out_of_step, v_mul(v_neg(v_mul(speed, remaining)), in->fraction), height);
        nearing = v_unless(v_unless(v_less(speed, zero), in->out_of_step), nearing);
    }

    vf start_speed = v_sub(mean_speed, v_mul(v_mul(half, pull), remaining));
    vf twice_height = v_add(height, height);
    vf blow =
        v_sqrt(v_max(v_sub(v_mul(start_speed, start_speed), v_mul(pull, twice_height)), zero));
    vf fall_time = v_div(twice_height, v_max(v_sub(blow, start_speed), v_set(FLT_MIN)));
    vf left = v_max(v_sub(remaining, fall_time), zero);
    vf out = v_mul(in->restitution, blow);
    vf resting_speed = resting_speed_of(in);
    vf rise = v_mul(v_add(out, v_mul(v_mul(half, pull), left)), left);
    if (in->any_out_of_step) {
        vf ahead = v_sub(rise, v_mul(in->overtake, v_sub(v_set(1), in->fraction)));
        rise = v_select(in->out_of_step, v_max(ahead, zero), rise);
    }

    vf bounces = v_and(nearing, v_less(resting_speed, out));
    rebound result;
    result.rests = v_xor(bounces, v_of(vi_set(~0u)));
    result.impacted = v_and(nearing, v_less(resting_speed, blow));
    result.rise = v_select(bounces, rise, v_max(descent, zero));
    result.speed = v_select(bounces, v_add(out, v_mul(pull, v_add(left, v_mul(in->lead, dt)))),
                            v_max(speed_in, zero));
    return result;
}

typedef struct outcome {
    v3 contact, onward, velocity;
    vf rests, impacted;
} outcome;

VECTOR outcome outcome_of(const impact *in) {
    vf one = v_set(1);
    v3 normal = in->normal;
    vf descent = v3_dot(normal, in->travel), speed_in = v3_dot(normal, in->velocity);
    v3 sideways = v3_sub(in->travel, v3_scale(normal, descent));
    rebound out = normal_rebound(in, descent, speed_in);

    v3 slip = v3_sub(in->velocity, v3_scale(normal, speed_in));
    vf friction_limit = v_mul(in->friction, v_max(v_sub(out.speed, speed_in), v_zero()));
    vf kept =
        v_max(v_sub(one, v_div(friction_limit, v_max(v3_length(slip), v_set(FLT_MIN)))), v_zero());
    return (outcome){
        .contact = v3_sub(v3_along(in->from, sideways, in->fraction), v3_scale(normal, in->gap)),
        .onward =
            v3_along(v3_scale(sideways, v_mul(v_sub(one, in->fraction), kept)), normal, out.rise),
        .velocity = v3_along(v3_scale(slip, kept), normal, out.speed),
        .rests = out.rests,
        .impacted = out.impacted};
}

#endif
