/* The stages of one step. */
#ifndef MOTES_KERNELS_VECTOR_MOTION_STAGES_H
#define MOTES_KERNELS_VECTOR_MOTION_STAGES_H

#include "kernels/constants.h"
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

#include <math.h>

/* exp(-x) for x >= 0. It is exactly 1 at 0. */
VECTOR vf v_decay(vf x) {
    x = v_min(x, v_set(MOTES_MAX_DECAY));
    vi halvings = vi_truncate(v_add(v_mul(x, v_set(MOTES_LOG2_E)), v_set(0.5f)));
    vf n = v_from_int(halvings);
    vf r = v_add(v_sub(v_mul(n, v_set(MOTES_LN2_HIGH)), x), v_mul(n, v_set(MOTES_LN2_LOW)));
    vf series = v_set(motes_exp_series[0]);
    for (int term = 1; term < 6; term++) {
        series = v_add(v_mul(series, r), v_set(motes_exp_series[term]));
    }
    vf near_one = v_add(v_set(1), v_add(r, v_mul(v_mul(r, r), series)));
    return v_mul(near_one, v_of(vi_left(vi_sub(vi_set(127), halvings), 23)));
}

WIDE_KERNEL void kernel_kick_factors(const motes_kick_span *span, uint32_t count, float *decay,
                                     float *gain) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf dt = v_lanes(span->dt, i), drag = v_set(span->drag);
        vf later = v_mul(dt, v_set(span->later));
        vf whole = v_add(v_mul(v_lanes(span->last_dt, i), v_set(span->earlier)), later);
        whole = v_and(v_less(v_zero(), dt), whole);
        v_store(decay + i, v_decay(v_mul(drag, whole)));
        v_store(gain + i, span->later > 0 ? v_mul(whole, v_decay(v_mul(drag, later))) : whole);
    }
}

WIDE_KERNEL void kernel_kick(const motes_kick *given, float *const velocity[3], uint32_t count) {
    const motes_kick kick = *given;
    float *const v[3] = {velocity[0], velocity[1], velocity[2]};
    if (!kick.decay.varies && !kick.gain.varies) {
        const vf decay = v_set(*kick.decay.at), gain = v_set(*kick.gain.at);
        const v3 blown = v3_scale(v3_set(kick.wind), v_sub(v_set(1), decay));
        for (uint32_t i = 0; i < count; i += LANES) {
            v3 push = v3_add(v3_scale(v3_lanes(kick.acceleration, i), gain), blown);
            V3_PUT(v, i, v3_add(v3_scale(V3_AT(v, i), decay), push));
        }
        return;
    }
    for (uint32_t i = 0; i < count; i += LANES) {
        vf decay = v_lanes(kick.decay, i);
        v3 push = v3_along(v3_scale(v3_lanes(kick.acceleration, i), v_lanes(kick.gain, i)),
                           v3_set(kick.wind), v_sub(v_set(1), decay));
        V3_PUT(v, i, v3_add(v3_scale(V3_AT(v, i), decay), push));
    }
}

WIDE_KERNEL void kernel_drift(const motes_state *columns, motes_lanes dt, uint32_t count) {
    const motes_state state = *columns;
    for (uint32_t i = 0; i < count; i += LANES) {
        v3 x = V3_AT(state.x, i);
        V3_PUT(state.start, i, x);
        V3_PUT(state.x, i, v3_along(x, V3_AT(state.v, i), v_lanes(dt, i)));
    }
}

VECTOR bool take_stride(const motes_kick_drift *given, const motes_state *columns, uint32_t count,
                        bool keeps_start) {
    const motes_kick_drift stride = *given;
    const motes_state state = *columns;
    const vf decay = v_set(stride.decay), gain = v_set(stride.gain), dt = v_set(stride.dt);
    const v3 blown = v3_scale(v3_set(stride.wind), v_sub(v_set(1), decay));
    vf total = v_zero();
    for (size_t i = 0; i < count; i += LANES) {
        if (i % MOTES_GROUP == 0) {
            V3_PREFETCH(state.x, i * sizeof(float) + stride.next_offset);
            V3_PREFETCH(state.v, i * sizeof(float) + stride.next_offset);
        }
        const v3 pull = v3_add(V3_AT(stride.acceleration, i), v3_set(stride.gravity));
        const v3 v =
            v3_add(v3_scale(V3_AT(state.v, i), decay), v3_add(v3_scale(pull, gain), blown));
        const v3 from = V3_AT(state.x, i), to = v3_along(from, v, dt);
        V3_PUT(state.v, i, v);
        V3_PUT(state.x, i, to);
        if (keeps_start) {
            V3_PUT(state.start, i, from);
        }
        /* A velocity that is not finite leaves no finite position. */
        total = v_add(total, v_add(v_add(to.x, to.y), to.z));
    }
    return v_bits(v_equal(v_mul(total, v_zero()), v_zero())) == ALL_LANES;
}

WIDE_KERNEL bool kernel_kick_and_drift(const motes_kick_drift *given, const motes_state *columns,
                                       uint32_t count) {
    return given->keeps_start ? take_stride(given, columns, count, true)
                              : take_stride(given, columns, count, false);
}

WIDE_KERNEL void kernel_add_force(const motes_lanes force[3], motes_lanes mass, uint32_t count,
                                  float *const acceleration[3]) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf inverse_mass = v_div(v_set(1), v_lanes(mass, i));
        V3_PUT(acceleration, i, v3_along(V3_AT(acceleration, i), v3_lanes(force, i), inverse_mass));
    }
}

WIDE_KERNEL void kernel_snap(float *const v[3], uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        float *column = v[axis];
        for (uint32_t i = 0; i < count; i += LANES) {
            vf speed = v_load(column + i);
            vf tiny = v_less(v_abs(speed), v_set(MOTES_SNAP_SPEED));
            v_store(column + i, v_unless(v_abs(tiny), speed));
        }
    }
}

WIDE_KERNEL void kernel_find_non_finite(const motes_state *columns, uint32_t count,
                                        uint64_t *found) {
    const motes_state state = *columns;
    /* Zero times a finite number is zero, and times anything else is NaN. The sum of them all is
     * nearly always finite, and then so is each. */
    vf total = v_zero();
    for (uint32_t i = 0; i < count; i += LANES) {
        const v3 both = v3_add(V3_AT(state.x, i), V3_AT(state.v, i));
        total = v_add(total, v_add(v_add(both.x, both.y), both.z));
    }
    if (v_bits(v_equal(v_mul(total, v_zero()), v_zero())) == ALL_LANES) {
        return;
    }
    for (uint32_t i = 0; i < count; i += LANES) {
        vf probe =
            v_add(v3_dot(V3_AT(state.x, i), v3_zero()), v3_dot(V3_AT(state.v, i), v3_zero()));
        uint32_t finite = v_bits(v_equal(probe, v_zero()));
        if (finite != ALL_LANES) {
            mask_add(found, i, ~finite & lanes_below(count, i));
        }
    }
}

#endif
