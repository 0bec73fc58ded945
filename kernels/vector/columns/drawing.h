/* Ages, curves over life, orientations and colours, worked out when they are read. */
#ifndef MOTES_KERNELS_VECTOR_COLUMNS_DRAWING_H
#define MOTES_KERNELS_VECTOR_COLUMNS_DRAWING_H

#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

#include <float.h>
#include <math.h>

/* All ones where an unsigned count of ticks has reached the limit. */
VECTOR vf at_max_age(vi ticks) {
    return v_or(vi_less(ticks, vi_set(0)), vi_less(vi_set(MOTES_MAX_AGE - 1), ticks));
}

VECTOR vf seconds_of(vi ticks) {
    return v_div(v_from_int(ticks), v_set(MOTES_TICKS_PER_SECOND));
}

WIDE_KERNEL void kernel_lifetimes(const motes_lifetimes *given, uint32_t count) {
    const motes_lifetimes in = *given;
    vf longest = v_set(MOTES_MAX_LIFE);
    for (uint32_t i = 0; i < count; i += LANES) {
        vi birth = vi_of(v_lanes(in.birth, i)), ticks = vi_sub(vi_set(in.now), birth);
        vf age = v_sub(seconds_of(ticks), v_mul(v_set(in.back), v_lanes(in.time_scale, i)));
        age = v_select(at_max_age(ticks), longest, v_min(v_max(age, v_zero()), longest));
        if (in.age) {
            v_store(in.age + i, age);
        }
        if (!in.life && !in.share) {
            continue;
        }
        vi expiry = vi_of(v_lanes(in.expiry, i)), span = vi_sub(expiry, birth);
        vf life = v_select(at_max_age(span), longest, seconds_of(span));
        life = v_select(vi_equal(expiry, vi_set(MOTES_NEVER)), v_set(INFINITY), life);
        if (in.life) {
            v_store(in.life + i, life);
        }
        if (in.share) {
            v_store(in.share + i, v_min(v_div(age, life), v_set(1)));
        }
    }
}

WIDE_KERNEL void kernel_curve(const motes_curve *curve, const float *share, motes_lanes base,
                              uint32_t count, float *values) {
    const uint32_t keys = curve->count;
    vf at[MOTES_MAX_CURVE_KEYS], value[MOTES_MAX_CURVE_KEYS], slope[MOTES_MAX_CURVE_KEYS];
    for (uint32_t k = 0; k < keys; k++) {
        uint32_t next = k + 1 < keys ? k + 1 : k;
        float width = curve->at[next] - curve->at[k], rise = curve->value[next] - curve->value[k];
        at[k] = v_set(curve->at[k]);
        value[k] = v_set(curve->value[k]);
        slope[k] = v_set(width > MOTES_CURVE_MIN_WIDTH ? rise / width : 0);
    }
    vf first = v_set(curve->value[0]);
    for (uint32_t i = 0; i < count; i += LANES) {
        vf t = v_load(share + i), factor = first;
        for (uint32_t k = 0; k < keys; k++) {
            vf on_segment = v_add(value[k], v_mul(v_sub(t, at[k]), slope[k]));
            factor = v_select(v_at_most(at[k], t), on_segment, factor);
        }
        v_store(values + i, v_mul(v_lanes(base, i), factor));
    }
}

VECTOR vf spin_series(const float terms[MOTES_SPIN_TERMS], vf square) {
    vf sum = v_set(terms[0]);
    for (int term = 1; term < MOTES_SPIN_TERMS; term++) {
        sum = v_add(v_mul(sum, square), v_set(terms[term]));
    }
    return sum;
}

WIDE_KERNEL void kernel_orient(const motes_spinning *given, uint32_t count,
                               float *const orientation[4]) {
    const motes_spinning in = *given;
    float *const out[4] = {orientation[0], orientation[1], orientation[2], orientation[3]};
    for (uint32_t i = 0; i < count; i += LANES) {
        v3 spin = v3_lanes(in.spin, i);
        vf speed = v3_length(spin);
        vf rounds = v_mul(v_mul(speed, v_load(in.age + i)), v_set(MOTES_ROUNDS_PER_RADIAN));
        rounds = v_max(v_min(rounds, v_set(MOTES_MOST_ROUNDS)), v_zero());
        vf rest = v_sub(rounds, v_from_int(vi_truncate(v_add(rounds, v_set(0.5f)))));

        /* The series give half the angle, which spares sorting it into quadrants. */
        vf square = v_mul(rest, rest);
        vf half_sine = v_mul(rest, spin_series(motes_spin_sine, square));
        vf twice = v_add(half_sine, half_sine);
        vf sine = v_mul(twice, spin_series(motes_spin_cosine, square));
        vf cosine = v_sub(v_set(1), v_mul(twice, half_sine));

        v3 turn = v3_scale(spin, v_div(sine, v_max(speed, v_set(FLT_MIN))));
        v3 base = v3_lanes(in.base, i);
        vf base_w = v_lanes(in.base[3], i);
        V3_PUT(out, i, v3_along(v3_along(v3_cross(turn, base), base, cosine), turn, base_w));
        v_store(out[3] + i, v_sub(v_mul(cosine, base_w), v3_dot(turn, base)));
    }
}

VECTOR vi byte_of(const float *values) {
    vf unit = v_min(v_max(v_load(values), v_zero()), v_set(1));
    return vi_truncate(v_add(v_mul(unit, v_set(255)), v_set(0.5f)));
}

WIDE_KERNEL void kernel_rgba8(const float *const rgba[4], uint32_t count, float *words) {
    const float *red = rgba[0], *green = rgba[1], *blue = rgba[2], *alpha = rgba[3];
    for (uint32_t i = 0; i < count; i += LANES) {
        vi low = vi_add(byte_of(red + i), vi_left(byte_of(green + i), 8));
        vi high = vi_add(vi_left(byte_of(blue + i), 16), vi_left(byte_of(alpha + i), 24));
        vi_store(words + i, vi_add(low, high));
    }
}

#endif
