/* The rules' transcendental functions, one number at a time. */
#ifndef MOTES_KERNELS_REFERENCE_RULES_FUNCTIONS_H
#define MOTES_KERNELS_REFERENCE_RULES_FUNCTIONS_H

#include "base/vec3.h"
#include "kernels/constants.h"
#include "kernels/rules/instructions.h"

#include <float.h>

static uint32_t bits_of_float(float value) {
    return motes_word_at(&value, 0);
}

static float float_of_bits(uint32_t bits) {
    float value;
    motes_set_word(&value, 0, bits);
    return value;
}

static float series_at(const float *terms, int count, float x) {
    float sum = terms[0];
    for (int term = 1; term < count; term++) {
        sum = sum * x + terms[term];
    }
    return sum;
}

static float odd_series_at(const float *terms, int count, float x) {
    return x + x * (x * x) * series_at(terms, count, x * x);
}

static float held_within(float x, float limit) {
    return x > limit ? limit : x < -limit ? -limit : x;
}

static float sine_after(float x, float offset, int32_t flips) {
    if (!(fabsf(x) < INFINITY)) {
        return NAN;
    }
    const float whole = floorf(
        held_within(x * MOTES_HALF_TURNS_PER_RADIAN + (0.5f - offset), MOTES_MOST_HALF_TURNS));
    const float n = whole + offset;
    const float r = x - n * MOTES_PI_HIGH - n * MOTES_PI_MIDDLE - n * MOTES_PI_LOW;
    const bool is_crest = fabsf(fabsf(r) - 2 * MOTES_QUARTER_PI) < 0x1p-12f;
    const float sine = held_within(
        is_crest ? r : odd_series_at(motes_sin_series, 6, held_within(r, 2) + x * 0), 1);
    return ((int32_t)whole + flips) % 2 == 0 ? sine : -sine;
}

static float rule_atan(float y, float x) {
    const bool steep = fabsf(x) < fabsf(y);
    const float scale =
        fabsf(steep ? y : x) > 0x1p126f ? 0.5f : 1; /* so that their sum is finite */
    const float low = fabsf(steep ? x : y) * scale, high = fabsf(steep ? y : x) * scale;
    float angle;
    if (high * MOTES_TAN_EIGHTH_TURN < low) {
        angle = odd_series_at(motes_atan_series, 8, (low - high) / (low + high)) + MOTES_QUARTER_PI;
    } else {
        angle = odd_series_at(motes_atan_series, 8, high == 0 ? low : low / high);
    }
    angle = steep ? 2 * MOTES_QUARTER_PI - angle : angle;
    angle = x < 0 ? 4 * MOTES_QUARTER_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

static float scaled_exp(float r, float n) {
    if (!(fabsf(n) < INFINITY)) {
        return NAN;
    }
    const uint32_t biased = (uint32_t)((int32_t)n + 2 * 127);
    return (1 + (r + r * r * series_at(motes_exp_series, 6, r))) * float_of_bits(biased / 2 << 23) *
           float_of_bits((biased - biased / 2) << 23);
}

static float rule_exp(float x) {
    x = held_within(x, 110);
    const float n = floorf(x * MOTES_LOG2_E + 0.5f);
    return scaled_exp(x - n * MOTES_LN2_HIGH - n * MOTES_LN2_LOW, n);
}

static float rule_exp2(float x) {
    x = held_within(x, 159);
    const float n = floorf(x + 0.5f);
    return scaled_exp((x - n) * MOTES_LN2, n);
}

static float rule_log(float x, bool is_binary) {
    if (!(x > 0 && x < INFINITY)) {
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    }
    const bool is_tiny = x < FLT_MIN;
    const uint32_t bits = bits_of_float(is_tiny ? x * 0x1p24f : x);
    float m = float_of_bits((bits & 0x7fffff) | 0x3f000000); /* from 1/2 to 1 */
    float exponent = (float)(bits >> 23) - (is_tiny ? 150.0f : 126.0f);
    if (bits_of_float(m) < MOTES_ROOT_HALF_BITS) {
        m *= 2;
        exponent--;
    }
    const float rest = 2 * odd_series_at(motes_atanh_series, 4, (m - 1) / (m + 1));
    return is_binary ? exponent + rest * MOTES_LOG2_E
                     : exponent * MOTES_LN2_HIGH + (rest + exponent * MOTES_LN2_LOW);
}

#endif
