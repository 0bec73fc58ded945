/* The rules' transcendental functions. Each brings its argument into a short range, exactly or
 * nearly, and sums a series there. v_min and v_max pass on a NaN only in their second argument. */
#ifndef MOTES_KERNELS_VECTOR_RULES_FUNCTIONS_H
#define MOTES_KERNELS_VECTOR_RULES_FUNCTIONS_H

#include "kernels/constants.h"
#include "kernels/rules/instructions.h"
#include "kernels/vector.h"

#include <float.h>
#include <math.h>

VECTOR vf v_series(const float *terms, int count, vf x) {
    vf sum = v_set(terms[0]);
    for (int term = 1; term < count; term++) {
        sum = v_add(v_mul(sum, x), v_set(terms[term]));
    }
    return sum;
}

/* x + x^3 * series(x^2) */
VECTOR vf v_odd_series(const float *terms, int count, vf x) {
    const vf square = v_mul(x, x);
    return v_add(x, v_mul(v_mul(x, square), v_series(terms, count, square)));
}

/* NaN stays. */
VECTOR vf v_within(vf x, float limit) {
    return v_max(v_set(-limit), v_min(v_set(limit), x));
}

/* NaN counts as `limit`. */
VECTOR vf v_whole_within(vf x, float limit) {
    return v_floor(v_max(v_min(x, v_set(limit)), v_set(-limit)));
}

/* sin(x - half_turns * pi), negated where `flips` is odd. */
VECTOR vf v_sine_after(vf x, vf half_turns, vi flips) {
    vf r = v_sub(x, v_mul(half_turns, v_set(MOTES_PI_HIGH)));
    r = v_sub(r, v_mul(half_turns, v_set(MOTES_PI_MIDDLE)));
    r = v_sub(r, v_mul(half_turns, v_set(MOTES_PI_LOW)));
    r = v_add(v_within(r, 2), v_mul(x, v_zero())); /* infinity has no sine */
    /* The series can miss the 1 at a crest, which cos(0) must give. There r itself is held to 1. */
    const vf is_crest =
        v_less(v_abs(v_sub(v_abs(r), v_set(2 * MOTES_QUARTER_PI))), v_set(0x1p-12f));
    const vf sine = v_select(is_crest, r, v_odd_series(motes_sin_series, 6, r));
    return v_xor(v_within(sine, 1), v_of(vi_left(flips, 31)));
}

VECTOR vf v_sin(vf x) {
    const vf n = v_whole_within(v_add(v_mul(x, v_set(MOTES_HALF_TURNS_PER_RADIAN)), v_set(0.5f)),
                                MOTES_MOST_HALF_TURNS);
    return v_sine_after(x, n, vi_truncate(n));
}

VECTOR vf v_cos(vf x) {
    const vf n =
        v_whole_within(v_mul(x, v_set(MOTES_HALF_TURNS_PER_RADIAN)), MOTES_MOST_HALF_TURNS);
    return v_sine_after(x, v_add(n, v_set(0.5f)), vi_add(vi_truncate(n), vi_set(1)));
}

VECTOR vf v_atan(vf y, vf x) {
    const vf across = v_abs(x), up = v_abs(y), steep = v_less(across, up);
    vf low = v_select(steep, across, up), high = v_select(steep, up, across);
    const vf scale = v_select(v_less(v_set(0x1p126f), high), v_set(0.5f), v_set(1));
    low = v_mul(low, scale); /* so that their sum is finite */
    high = v_mul(high, scale);
    const vf diagonal = v_less(v_mul(high, v_set(MOTES_TAN_EIGHTH_TURN)), low);
    const vf run = v_select(diagonal, v_add(low, high), high);
    const vf slope = v_div(v_select(diagonal, v_sub(low, high), low),
                           v_select(v_equal(run, v_zero()), v_set(1), run));
    vf angle =
        v_add(v_odd_series(motes_atan_series, 8, slope), v_and(diagonal, v_set(MOTES_QUARTER_PI)));
    angle = v_select(steep, v_sub(v_set(2 * MOTES_QUARTER_PI), angle), angle);
    angle = v_select(v_less(x, v_zero()), v_sub(v_set(4 * MOTES_QUARTER_PI), angle), angle);
    return v_select(v_less(y, v_zero()), v_neg(angle), angle);
}

/* exp(r) * 2^n, in two factors so that it can overflow, or become subnormal. */
VECTOR vf v_scaled_exp(vf r, vf n) {
    const vf near_one =
        v_add(v_set(1), v_add(r, v_mul(v_mul(r, r), v_series(motes_exp_series, 6, r))));
    const vi biased = vi_add(vi_truncate(n), vi_set(2 * 127)), half = vi_right(biased, 1);
    return v_mul(v_mul(near_one, v_of(vi_left(half, 23))), v_of(vi_left(vi_sub(biased, half), 23)));
}

VECTOR vf v_exp(vf x) {
    x = v_within(x, 110);
    const vf n = v_whole_within(v_add(v_mul(x, v_set(MOTES_LOG2_E)), v_set(0.5f)), 160);
    return v_scaled_exp(
        v_sub(v_sub(x, v_mul(n, v_set(MOTES_LN2_HIGH))), v_mul(n, v_set(MOTES_LN2_LOW))), n);
}

VECTOR vf v_exp2(vf x) {
    x = v_within(x, 159);
    const vf n = v_whole_within(v_add(x, v_set(0.5f)), 160);
    return v_scaled_exp(v_mul(v_sub(x, n), v_set(MOTES_LN2)), n);
}

/* With x = m * 2^exponent and m near 1, log m = 2 atanh((m - 1) / (m + 1)). */
VECTOR vf v_log_of_mantissa(vf x, vf *exponent) {
    const vf tiny = v_less(x, v_set(FLT_MIN));
    const vi bits = vi_add(vi_of(v_select(tiny, v_mul(x, v_set(0x1p24f)), x)),
                           vi_set(0x3f800000u - MOTES_ROOT_HALF_BITS));
    *exponent = v_sub(v_from_int(vi_right(bits, 23)), v_select(tiny, v_set(151), v_set(127)));
    const vf m = v_of(vi_add(vi_and(bits, vi_set(0x7fffff)), vi_set(MOTES_ROOT_HALF_BITS)));
    const vf half =
        v_odd_series(motes_atanh_series, 4, v_div(v_sub(m, v_set(1)), v_add(m, v_set(1))));
    return v_add(half, half);
}

VECTOR vf v_log_or_limit(vf x, vf log) {
    const vf below = v_select(v_equal(x, v_zero()), v_set(-INFINITY), v_set(NAN));
    return v_select(v_less(v_zero(), x), v_select(v_equal(x, v_set(INFINITY)), x, log), below);
}

VECTOR vf v_log(vf x) {
    vf exponent;
    const vf rest = v_log_of_mantissa(x, &exponent);
    return v_log_or_limit(x, v_add(v_mul(exponent, v_set(MOTES_LN2_HIGH)),
                                   v_add(rest, v_mul(exponent, v_set(MOTES_LN2_LOW)))));
}

VECTOR vf v_log2(vf x) {
    vf exponent;
    const vf rest = v_log_of_mantissa(x, &exponent);
    return v_log_or_limit(x, v_add(exponent, v_mul(rest, v_set(MOTES_LOG2_E))));
}

#endif
