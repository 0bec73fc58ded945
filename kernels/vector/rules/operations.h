/* What each operation of a rule does to one vector of its operands. */
#ifndef MOTES_KERNELS_VECTOR_RULES_OPERATIONS_H
#define MOTES_KERNELS_VECTOR_RULES_OPERATIONS_H

#include "kernels/vector/forces/noise.h"
#include "kernels/vector/rules/functions.h"

typedef struct rule_operands {
    vf a, b, c, d, e, f;
} rule_operands;

/* Floats this large are whole already. Adding 0 settles the sign of a zero. */
VECTOR vf floor_of_any(vf a) {
    const vf is_small = v_less(v_abs(a), v_set(0x1p23f));
    return v_select(is_small, v_add(v_floor(v_and(is_small, a)), v_zero()), a);
}

VECTOR vf inverse_root(vf a) {
    return v_unless(v_less(a, v_set(FLT_MIN)), v_div(v_set(1), v_sqrt(a)));
}

VECTOR vi saturated_int(vf a) {
    const vf held = v_max(v_min(a, v_set(0x1.fffffep30f)), v_set(-0x1p31f));
    return vi_select(v_at_most(v_set(0x1p31f), a), vi_set(INT32_MAX),
                     vi_truncate(v_and(v_equal(a, a), held)));
}

/* In two parts, each of which a float holds. */
VECTOR vd widened_int(vi a) {
    return vd_add(vd_widen(v_from_int(vi_and(a, vi_set(~255u)))),
                  vd_widen(v_from_int(vi_and(a, vi_set(255)))));
}

VECTOR vi quotient_of(vi a, vi b) {
    const vf by_zero = vi_equal(b, vi_set(0)), negates = vi_equal(b, vi_set(UINT32_MAX));
    const vi divisor = vi_select(v_or(by_zero, negates), vi_set(1), b);
    const vi quotient = vi_truncate_wide(vd_div(widened_int(a), widened_int(divisor)));
    return vi_select(by_zero, vi_set(0), vi_select(negates, vi_sub(vi_set(0), a), quotient));
}

#define SHIFT_IF(shift, a, count, bits)                                                            \
    vi_select(vi_equal(vi_and(count, vi_set(bits)), vi_set(0)), a, shift(a, bits))
#define SHIFT_BY_LANE(shift, a, count)                                                             \
    ((a) = SHIFT_IF(shift, a, count, 1), (a) = SHIFT_IF(shift, a, count, 2),                       \
     (a) = SHIFT_IF(shift, a, count, 4), (a) = SHIFT_IF(shift, a, count, 8),                       \
     SHIFT_IF(shift, a, count, 16))

VECTOR vi shifted_left(vi a, vi count) {
    return SHIFT_BY_LANE(vi_left, a, count);
}

/* Flipping a negative number's bits before and after brings in ones. */
VECTOR vi shifted_right(vi a, vi count) {
    const vi sign = vi_of(vi_less(a, vi_set(0)));
    a = vi_xor(a, sign);
    return vi_xor(SHIFT_BY_LANE(vi_right, a, count), sign);
}

VECTOR noise_cell seeded_cell(v3 point, vi seed) {
    static const motes_noise_layer plain = {1, {0, 0, 0}, 0, 1};
    noise_cell cell = noise_cell_of(&plain, point, true);
    cell.number = vi_add(cell.number, seed);
    return cell;
}

VECTOR vf noise_of(v3 point, vi seed) {
    noise_simplex simplex;
    noise_simplex_of(seeded_cell(point, seed), &simplex);
    return v_add(noise_in_space(&simplex).potential.x, v_zero());
}

#define LAW(name, result)                                                                          \
    VECTOR vf law_##name(rule_operands x) {                                                        \
        return result;                                                                             \
    }
#define INT_LAW(name, function) LAW(name, v_of(function(vi_of(x.a), vi_of(x.b))))

LAW(COPY, x.a)
LAW(ADD, v_add(x.a, x.b))
LAW(SUB, v_sub(x.a, x.b))
LAW(MUL, v_mul(x.a, x.b))
LAW(DIV, v_div(x.a, x.b))
LAW(MIN, v_min(x.a, x.b))
LAW(MAX, v_max(x.a, x.b))
LAW(SQRT, v_sqrt(x.a))
LAW(FLOOR, floor_of_any(x.a))
LAW(INVERSE_ROOT, inverse_root(x.a))
LAW(LESS, v_less(x.a, x.b))
LAW(AT_MOST, v_at_most(x.a, x.b))
LAW(EQUAL, v_equal(x.a, x.b))
LAW(AND, v_and(x.a, x.b))
LAW(OR, v_or(x.a, x.b))
LAW(XOR, v_xor(x.a, x.b))
LAW(SELECT, v_select(x.a, x.b, x.c))
INT_LAW(INT_ADD, vi_add)
INT_LAW(INT_SUB, vi_sub)
INT_LAW(INT_MUL, vi_mul)
INT_LAW(INT_DIV, quotient_of)
LAW(INT_LESS, vi_less(vi_of(x.a), vi_of(x.b)))
LAW(INT_EQUAL, vi_equal(vi_of(x.a), vi_of(x.b)))
INT_LAW(SHIFT_LEFT, shifted_left)
INT_LAW(SHIFT_RIGHT, shifted_right)
LAW(TO_FLOAT, v_from_int(vi_of(x.a)))
LAW(TO_INT, v_of(saturated_int(x.a)))
LAW(HASH, v_of(vi_mix(vi_of(x.a))))
LAW(RANDOM, v_mul(v_from_int(vi_right(vi_mix(vi_add(vi_of(x.a), vi_of(x.b))), 8)), v_set(0x1p-24f)))
LAW(SIN, v_sin(x.a))
LAW(COS, v_cos(x.a))
LAW(ATAN, v_atan(x.a, x.b))
LAW(EXP, v_exp(x.a))
LAW(EXP2, v_exp2(x.a))
LAW(LOG, v_log(x.a))
LAW(LOG2, v_log2(x.a))
LAW(NOISE, noise_of((v3){x.a, x.b, x.c}, vi_of(x.d)))
LAW(MUL_ADD, v_add(v_mul(x.a, x.b), x.c))
LAW(MUL_SUB, v_sub(v_mul(x.a, x.b), x.c))
LAW(MUL_FROM, v_sub(x.c, v_mul(x.a, x.b)))
LAW(MUL_MUL, v_mul(v_mul(x.a, x.b), x.c))
LAW(ADD_MUL, v_mul(v_add(x.a, x.b), x.c))
LAW(SUB_MUL, v_mul(v_sub(x.a, x.b), x.c))
LAW(ADD_ADD, v_add(v_add(x.a, x.b), x.c))
LAW(SUB_ADD, v_add(v_sub(x.a, x.b), x.c))
LAW(CLAMP, v_min(x.c, v_max(x.a, x.b)))
LAW(DOT2, v_add(v_mul(x.a, x.b), v_mul(x.c, x.d)))
LAW(CROSS, v_sub(v_mul(x.a, x.b), v_mul(x.c, x.d)))
LAW(IF_LESS, v_select(v_less(x.a, x.b), x.c, x.d))
LAW(DOT3, v_add(v_add(v_mul(x.a, x.b), v_mul(x.c, x.d)), v_mul(x.e, x.f)))
LAW(SQUARES, law_DOT3((rule_operands){x.a, x.a, x.b, x.b, x.c, x.c}))
LAW(SQUARES_ADD, v_add(law_SQUARES(x), x.d))
LAW(LENGTH, v_sqrt(law_SQUARES(x)))
LAW(INVERSE_LENGTH, inverse_root(law_SQUARES(x)))
LAW(OVER_ROOT, v_div(x.b, v_sqrt(x.a)))

#endif
