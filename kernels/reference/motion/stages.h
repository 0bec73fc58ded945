#ifndef MOTES_KERNELS_REFERENCE_MOTION_STAGES_H
#define MOTES_KERNELS_REFERENCE_MOTION_STAGES_H

#include "base/vec3.h"
#include "kernels/constants.h"
#include "kernels/kernels.h"

/* exp(-x). Ours, because libm's differs between C libraries. */
static float decay_over(float x) {
    x = motes_min(x, MOTES_MAX_DECAY);
    int halvings = (int)(x * MOTES_LOG2_E + 0.5f);
    float r = ((float)halvings * MOTES_LN2_HIGH - x) + (float)halvings * MOTES_LN2_LOW;
    float series = motes_exp_series[0];
    for (int term = 1; term < 6; term++) {
        series = series * r + motes_exp_series[term];
    }
    return (1 + (r + r * r * series)) / (float)((uint64_t)1 << halvings);
}

static void kernel_kick_factors(const motes_kick_span *span, uint32_t count, float *decay,
                                float *gain) {
    for (uint32_t i = 0; i < count; i++) {
        float dt = motes_lane(span->dt, i);
        float later = dt * span->later;
        float whole = dt > 0 ? motes_lane(span->last_dt, i) * span->earlier + later : 0;
        decay[i] = decay_over(span->drag * whole);
        gain[i] = span->later > 0 ? whole * decay_over(span->drag * later) : whole;
    }
}

static void kernel_kick(const motes_kick *kick, float *const v[3], uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            float decay = motes_lane(kick->decay, i);
            float forced = motes_lane(kick->acceleration[axis], i) * motes_lane(kick->gain, i);
            v[axis][i] = v[axis][i] * decay + (forced + vec3_axis(kick->wind, axis) * (1 - decay));
        }
    }
}

static void kernel_drift(const motes_state *state, motes_lanes dt, uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            state->start[axis][i] = state->x[axis][i];
            state->x[axis][i] += state->v[axis][i] * motes_lane(dt, i);
        }
    }
}

static bool kernel_kick_and_drift(const motes_kick_drift *stride, const motes_state *state,
                                  uint32_t count) {
    bool is_finite = true;
    for (int axis = 0; axis < 3; axis++) {
        const float blown = vec3_axis(stride->wind, axis) * (1 - stride->decay);
        for (uint32_t i = 0; i < count; i++) {
            const float pull = stride->acceleration[axis][i] + vec3_axis(stride->gravity, axis);
            state->v[axis][i] = state->v[axis][i] * stride->decay + (pull * stride->gain + blown);
            if (stride->keeps_start) {
                state->start[axis][i] = state->x[axis][i];
            }
            state->x[axis][i] += state->v[axis][i] * stride->dt;
            is_finite = is_finite && fabsf(state->x[axis][i]) < INFINITY;
        }
    }
    return is_finite;
}

static void kernel_add_force(const motes_lanes force[3], motes_lanes mass, uint32_t count,
                             float *const acceleration[3]) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            acceleration[axis][i] += motes_lane(force[axis], i) * (1 / motes_lane(mass, i));
        }
    }
}

static void kernel_snap(float *const v[3], uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            if (fabsf(v[axis][i]) < MOTES_SNAP_SPEED) {
                v[axis][i] = copysignf(0, v[axis][i]); /* so that a zero keeps its bits */
            }
        }
    }
}

static void kernel_find_non_finite(const motes_state *state, uint32_t count, uint64_t *found) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            if (!isfinite(state->x[axis][i]) || !isfinite(state->v[axis][i])) {
                motes_set_bit(found, i);
            }
        }
    }
}

#endif
