#ifndef MOTES_KERNELS_REFERENCE_COLUMNS_DRAWING_H
#define MOTES_KERNELS_REFERENCE_COLUMNS_DRAWING_H

#include "base/vec3.h"
#include "kernels/kernels.h"

#include <float.h>

static uint32_t lane_ticks(motes_lanes lanes, uint32_t i) {
    return motes_word_at(lanes.at, lanes.varies ? i : 0);
}

static void kernel_lifetimes(const motes_lifetimes *in, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lived = in->now - lane_ticks(in->birth, i);
        uint32_t allowed = lane_ticks(in->expiry, i) - lane_ticks(in->birth, i);
        float age = MOTES_MAX_LIFE, life = MOTES_MAX_LIFE;
        if (lived < MOTES_MAX_AGE) {
            age = (float)lived / MOTES_TICKS_PER_SECOND - in->back * motes_lane(in->time_scale, i);
            age = motes_min(motes_max(age, 0), MOTES_MAX_LIFE);
        }
        if (lane_ticks(in->expiry, i) == MOTES_NEVER) {
            life = INFINITY;
        } else if (allowed < MOTES_MAX_AGE) {
            life = (float)allowed / MOTES_TICKS_PER_SECOND;
        }
        float *const outputs[3] = {in->age, in->life, in->share};
        const float results[3] = {age, life, motes_min(age / life, 1)};
        for (int which = 0; which < 3; which++) {
            if (outputs[which]) {
                outputs[which][i] = results[which];
            }
        }
    }
}

static float curve_factor(const motes_curve *curve, float share) {
    for (uint32_t k = curve->count; k-- > 0;) {
        if (curve->at[k] <= share) {
            bool flat =
                k + 1 == curve->count || curve->at[k + 1] - curve->at[k] <= MOTES_CURVE_MIN_WIDTH;
            float slope =
                flat ? 0
                     : (curve->value[k + 1] - curve->value[k]) / (curve->at[k + 1] - curve->at[k]);
            return curve->value[k] + (share - curve->at[k]) * slope;
        }
    }
    return curve->value[0];
}

static void kernel_curve(const motes_curve *curve, const float *share, motes_lanes base,
                         uint32_t count, float *values) {
    for (uint32_t i = 0; i < count; i++) {
        values[i] = motes_lane(base, i) * curve_factor(curve, share[i]);
    }
}

static void kernel_orient(const motes_spinning *in, uint32_t count, float *const orientation[4]) {
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 spin = vec3_lanes(in->spin, i), base = vec3_lanes(in->base, i);
        float speed = vec3_length(spin), base_w = motes_lane(in->base[3], i);
        float rounds = speed * in->age[i] * MOTES_ROUNDS_PER_RADIAN;
        rounds = motes_max(motes_min(rounds, MOTES_MOST_ROUNDS), 0);
        float rest = rounds - floorf(rounds + 0.5f);
        float s = motes_spin_sine[0], c = motes_spin_cosine[0];
        for (int term = 1; term < MOTES_SPIN_TERMS; term++) {
            s = s * (rest * rest) + motes_spin_sine[term];
            c = c * (rest * rest) + motes_spin_cosine[term];
        }
        s *= rest;
        motes_vec3 turn = vec3_scale(spin, 2 * s * c / motes_max(speed, FLT_MIN));
        float turn_w = 1 - 2 * s * s;
        VEC3_PUT(orientation, i,
                 vec3_along(vec3_along(vec3_cross(turn, base), base, turn_w), turn, base_w));
        orientation[3][i] = turn_w * base_w - vec3_dot(turn, base);
    }
}

static void kernel_rgba8(const float *const rgba[4], uint32_t count, float *words) {
    for (uint32_t i = 0; i < count; i++) {
        uint8_t bytes[4];
        for (int part = 0; part < 4; part++) {
            bytes[part] = (uint8_t)(motes_min(motes_max(rgba[part][i], 0), 1) * 255 + 0.5f);
        }
        memcpy(words + i, bytes, sizeof bytes);
    }
}

#endif
