/* Running a rule's instructions, one lane at a time. */
#include "kernels/reference/columns/drawing.h"
#include "kernels/reference/forces/field.h"
#include "kernels/reference/forces/noise.h"
#include "kernels/reference/rules/functions.h"

static float mask_if(bool condition) {
    return float_of_bits(condition ? UINT32_MAX : 0);
}

static float inverse_root(float a) {
    return a < FLT_MIN ? 0 : 1 / sqrtf(a);
}

static uint32_t saturated_int(float a) {
    return a >= 0x1p31f ? INT32_MAX : a > -0x1p31f ? (uint32_t)(int32_t)a : a < 0 ? 0x80000000u : 0;
}

static uint32_t quotient_of(uint32_t a, uint32_t b) {
    return b == 0 ? 0 : b == UINT32_MAX ? 0 - a : (uint32_t)((int32_t)a / (int32_t)b);
}

static noise_sum seeded_noise(const float *in) {
    const motes_noise_layer layer = {1, {0, 0, 0}, bits_of_float(in[3]), 1};
    return noise_at(vec3_all(0), -1, &layer, vec3(in[0], in[1], in[2]));
}

/* NOLINTNEXTLINE(readability-function-size): a case for each operation */
static float operate(motes_operation operation, const float in[MOTES_MOST_OPERANDS]) {
    const float a = in[0], b = in[1], c = in[2], d = in[3];
    const uint32_t i = motes_word_at(in, 0), j = motes_word_at(in, 1);
    /* clang-format off */
    switch (operation) {
    case MOTES_OP_COPY: return a;
    case MOTES_OP_ADD: return a + b;
    case MOTES_OP_SUB: return a - b;
    case MOTES_OP_MUL: return a * b;
    case MOTES_OP_DIV: return a / b;
    case MOTES_OP_MIN: return motes_min(a, b);
    case MOTES_OP_MAX: return motes_max(a, b);
    case MOTES_OP_SQRT: return sqrtf(a);
    case MOTES_OP_FLOOR: return floorf(a) + 0;
    case MOTES_OP_INVERSE_ROOT: return inverse_root(a);
    case MOTES_OP_LESS: return mask_if(a < b);
    case MOTES_OP_AT_MOST: return mask_if(a <= b);
    case MOTES_OP_EQUAL: return mask_if(a == b);
    case MOTES_OP_AND: return float_of_bits(i & j);
    case MOTES_OP_OR: return float_of_bits(i | j);
    case MOTES_OP_XOR: return float_of_bits(i ^ j);
    case MOTES_OP_SELECT: return i ? b : c;
    case MOTES_OP_INT_ADD: return float_of_bits(i + j);
    case MOTES_OP_INT_SUB: return float_of_bits(i - j);
    case MOTES_OP_INT_MUL: return float_of_bits(i * j);
    case MOTES_OP_INT_DIV: return float_of_bits(quotient_of(i, j));
    case MOTES_OP_INT_LESS: return mask_if((int32_t)i < (int32_t)j);
    case MOTES_OP_INT_EQUAL: return mask_if(i == j);
    case MOTES_OP_SHIFT_LEFT: return float_of_bits(i << j % 32);
    case MOTES_OP_SHIFT_RIGHT: return float_of_bits(i >> 31 ? ~(~i >> j % 32) : i >> j % 32);
    case MOTES_OP_TO_FLOAT: return (float)(int32_t)i;
    case MOTES_OP_TO_INT: return float_of_bits(saturated_int(a));
    case MOTES_OP_HASH: return float_of_bits(mix(i));
    case MOTES_OP_RANDOM: return (float)(mix(i + j) >> 8) * 0x1p-24f;
    case MOTES_OP_SIN: return sine_after(a, 0, 0);
    case MOTES_OP_COS: return sine_after(a, 0.5f, 1);
    case MOTES_OP_ATAN: return rule_atan(a, b);
    case MOTES_OP_EXP: return rule_exp(a);
    case MOTES_OP_EXP2: return rule_exp2(a);
    case MOTES_OP_LOG: return rule_log(a, false);
    case MOTES_OP_LOG2: return rule_log(a, true);
    case MOTES_OP_NOISE: return seeded_noise(in).potential.x;
    case MOTES_OP_MUL_ADD: return a * b + c;
    case MOTES_OP_MUL_SUB: return a * b - c;
    case MOTES_OP_MUL_FROM: return c - a * b;
    case MOTES_OP_MUL_MUL: return a * b * c;
    case MOTES_OP_ADD_MUL: return (a + b) * c;
    case MOTES_OP_SUB_MUL: return (a - b) * c;
    case MOTES_OP_ADD_ADD: return a + b + c;
    case MOTES_OP_SUB_ADD: return a - b + c;
    case MOTES_OP_CLAMP: return motes_min(c, motes_max(a, b));
    case MOTES_OP_DOT2: return a * b + c * d;
    case MOTES_OP_CROSS: return a * b - c * d;
    case MOTES_OP_IF_LESS: return a < b ? c : d;
    case MOTES_OP_DOT3: return a * b + c * d + in[4] * in[5];
    case MOTES_OP_SQUARES: return a * a + b * b + c * c;
    case MOTES_OP_SQUARES_ADD: return a * a + b * b + c * c + d;
    case MOTES_OP_LENGTH: return sqrtf(a * a + b * b + c * c);
    case MOTES_OP_INVERSE_LENGTH: return inverse_root(a * a + b * b + c * c);
    case MOTES_OP_OVER_ROOT: return b / sqrtf(a);
    case MOTES_OP_CURL: case MOTES_OP_CURVE: case MOTES_OP_GRID: case MOTES_OPERATIONS: break;
    }
    /* clang-format on */
    return NAN;
}

static motes_vec3 result_of(const motes_rule_call *call, const motes_instruction *instruction,
                            const float in[MOTES_MOST_OPERANDS]) {
    if (instruction->operation == MOTES_OP_CURL) {
        return seeded_noise(in).curl;
    }
    if (instruction->operation == MOTES_OP_GRID) {
        return grid_sample(call->tables[instruction->table].grid, vec3(in[0], in[1], in[2]));
    }
    return vec3(instruction->operation == MOTES_OP_CURVE
                    ? curve_factor(call->tables[instruction->table].curve, in[0])
                    : operate((motes_operation)instruction->operation, in),
                0, 0);
}

#define OPERAND_COUNT(name, operands, cost) operands,

static void run_instruction(const motes_rule_call *call, const motes_instruction *instruction,
                            uint32_t count) {
    static const int operand_counts[] = {MOTES_EACH_OPERATION(OPERAND_COUNT)};
    const int operands = operand_counts[instruction->operation];
    motes_register from[MOTES_MOST_OPERANDS];
    bool varies = false;
    for (int k = 0; k < operands; k++) {
        const size_t number = instruction->from[k] % MOTES_CONSTANT;
        from[k] = instruction->from[k] == number
                      ? call->registers[number]
                      : (motes_register){call->constants + number * MOTES_GROUP, false};
        varies = varies || from[k].varies;
    }
    const uint16_t to[3] = {instruction->to, instruction->from[MOTES_MORE_RESULTS],
                            instruction->from[MOTES_MORE_RESULTS + 1]};
    const int results =
        instruction->operation == MOTES_OP_CURL || instruction->operation == MOTES_OP_GRID ? 3 : 1;
    for (uint32_t i = 0; i < (varies ? count : 1); i++) {
        float in[MOTES_MOST_OPERANDS] = {0};
        for (int k = 0; k < operands; k++) {
            in[k] = motes_lane(from[k], i);
        }
        const motes_vec3 result = result_of(call, instruction, in);
        for (int part = 0; part < results; part++) {
            call->homes[to[part]][i] = vec3_axis(result, part);
        }
    }
    for (int part = 0; part < results; part++) {
        float *home = call->homes[to[part]];
        for (uint32_t i = varies ? count : 1; i % MOTES_GROUP != 0; i++) {
            home[i] = home[0];
        }
        call->registers[to[part]] = (motes_register){home, varies};
    }
}

static void kernel_run_rule(const motes_rule_call *call, uint32_t count) {
    for (uint32_t n = 0; n < call->instruction_count; n++) {
        run_instruction(call, &call->instructions[n], count);
    }
}

static void kernel_keep_result(const motes_rule_result *result, uint32_t count, float *column) {
    for (uint32_t i = 0; i < count; i++) {
        const float given = motes_lane(result->value, i);
        if (!(fabsf(given) < INFINITY)) {
            motes_set_bit(result->faults, i);
        }
        if (result->changed && given != column[i]) {
            motes_set_bit(result->changed, i);
        }
        if (!result->lanes || motes_bit(result->lanes, i)) {
            const float value = fabsf(given) < MOTES_LEAST_RESULT ? 0 : given;
            column[i] = motes_min(motes_max(value, result->min), result->max);
        }
    }
}
