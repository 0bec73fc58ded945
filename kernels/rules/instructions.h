/* A compiled rule, and the arguments of the kernels that run it.
 *
 * A program has no jumps. Each instruction takes a whole batch from registers to a register, so its
 * cost is spread over hundreds of particles. A register holds floats, 32-bit integers, or masks of
 * all ones or all zeros. */
#ifndef MOTES_KERNELS_RULES_INSTRUCTIONS_H
#define MOTES_KERNELS_RULES_INSTRUCTIONS_H

#include "kernels/field.h"

#include <motes/emitter.h>

/* The name, the number of operands a to f, and the cost in additions. */
/* clang-format off */
#define MOTES_EACH_LANE_OPERATION(X) \
    X(COPY, 1, 1) X(ADD, 2, 1) X(SUB, 2, 1) X(MUL, 2, 1) X(DIV, 2, 4) X(MIN, 2, 1) X(MAX, 2, 1) \
    X(SQRT, 1, 5) X(FLOOR, 1, 2) \
    X(INVERSE_ROOT, 1, 9) /* 0 for a number too small to be normal */ \
    X(LESS, 2, 1) X(AT_MOST, 2, 1) X(EQUAL, 2, 1) \
    X(AND, 2, 1) X(OR, 2, 1) X(XOR, 2, 1) X(SELECT, 3, 1) /* a ? b : c */ \
    /* Integers wrap, a division by 0 gives 0, and a shift takes its count modulo 32. */ \
    X(INT_ADD, 2, 1) X(INT_SUB, 2, 1) X(INT_MUL, 2, 1) X(INT_DIV, 2, 16) X(INT_LESS, 2, 1) \
    X(INT_EQUAL, 2, 1) X(SHIFT_LEFT, 2, 3) X(SHIFT_RIGHT, 2, 3) X(TO_FLOAT, 1, 1) \
    X(TO_INT, 1, 2) /* saturates, and gives 0 for NaN */ \
    X(HASH, 1, 3) X(RANDOM, 2, 4) /* in [0, 1), from the sum of two hashes */ \
    X(SIN, 1, 9) X(COS, 1, 9) X(ATAN, 2, 14) X(EXP, 1, 9) X(EXP2, 1, 9) X(LOG, 1, 13) \
    X(LOG2, 1, 13) \
    X(NOISE, 4, 40) /* at the point a, b, c, with the integer seed d */ \
    /* Common runs of those, which round as their parts do. */ \
    X(MUL_ADD, 3, 1)   /* a * b + c */ \
    X(MUL_SUB, 3, 1)   /* a * b - c */ \
    X(MUL_FROM, 3, 1)  /* c - a * b */ \
    X(MUL_MUL, 3, 1)   /* a * b * c */ \
    X(ADD_MUL, 3, 1)   /* (a + b) * c */ \
    X(SUB_MUL, 3, 1)   /* (a - b) * c */ \
    X(ADD_ADD, 3, 1)   /* a + b + c */ \
    X(SUB_ADD, 3, 1)   /* a - b + c */ \
    X(CLAMP, 3, 1)     /* min(c, max(a, b)) */ \
    X(DOT2, 4, 2)      /* a * b + c * d */ \
    X(CROSS, 4, 2)     /* a * b - c * d */ \
    X(IF_LESS, 4, 2)   /* a < b ? c : d */ \
    X(DOT3, 6, 3)      /* a * b + c * d + e * f */ \
    X(SQUARES, 3, 2)   /* a * a + b * b + c * c */ \
    X(SQUARES_ADD, 4, 2) /* that, + d */ \
    X(LENGTH, 3, 5)    /* the root of SQUARES */ \
    X(INVERSE_LENGTH, 3, 9) /* the INVERSE_ROOT of SQUARES */ \
    X(OVER_ROOT, 2, 9) /* b / sqrt(a) */

/* CURL is to NOISE as a vector is to a number. The others look their operands up in a table. */
#define MOTES_EACH_OPERATION(X) MOTES_EACH_LANE_OPERATION(X) X(CURL, 4, 90) X(CURVE, 1, 8) X(GRID, 3, 60)
/* clang-format on */

#define MOTES_OPERATION_NAME(name, operands, cost) MOTES_OP_##name,
typedef enum motes_operation {
    MOTES_EACH_OPERATION(MOTES_OPERATION_NAME) MOTES_OPERATIONS
} motes_operation;

enum {
    MOTES_MOST_OPERANDS = 6,
    /* CURL and GRID give a vector, whose y and z go to the registers named at this place in `from`
     * and the next. */
    MOTES_MORE_RESULTS = 4,
    MOTES_CONSTANT = 0x8000 /* an operand with this bit names a constant, and not a register */
};

/* No instruction writes to a register that it reads. */
typedef struct motes_instruction {
    uint8_t operation, table;
    uint16_t to, from[MOTES_MOST_OPERANDS];
} motes_instruction;

/* Lane i is at[i] if it varies. Otherwise `at` holds the one value MOTES_GROUP times. An
 * instruction none of whose operands vary is worked out once for the batch. */
typedef motes_lanes motes_register;

typedef union motes_rule_table {
    const motes_curve *curve;
    const motes_vector_grid *grid;
} motes_rule_table;

typedef struct motes_rule_call {
    const motes_instruction *instructions;
    uint32_t instruction_count;
    const float *constants; /* MOTES_GROUP copies of each */
    const motes_rule_table *tables;
    motes_register *registers;
    float *const *homes; /* where each register is written, with room for whole groups */
} motes_rule_call;

/* A rule's result on its way into an attribute. Values are held between `min` and `max`, and NaN
 * becomes `min`. Those nearer to 0 than MOTES_LEAST_RESULT become 0, before they can decay into the
 * slow, subnormal range. */
typedef struct motes_rule_result {
    motes_register value;
    float min, max;
    const uint64_t *lanes; /* those to store; null for all */
    /* The kernel adds to these masks, whatever `lanes` holds. */
    uint64_t *faults;  /* not finite */
    uint64_t *changed; /* different from what the column held; may be null */
} motes_rule_result;

#define MOTES_LEAST_RESULT 1e-30f

/* Pi in three parts, of which the first two have so few bits that their multiples are exact. */
#define MOTES_PI_HIGH 3.140625f
#define MOTES_PI_MIDDLE 9.67502593994140625e-4f
#define MOTES_PI_LOW 1.509957990978376e-7f
#define MOTES_HALF_TURNS_PER_RADIAN 0.318309886f
#define MOTES_MOST_HALF_TURNS 0x1p22f
#define MOTES_LN2 0.693147181f
#define MOTES_ROOT_HALF_BITS 0x3f3504f3u
#define MOTES_TAN_EIGHTH_TURN 0.414213562f /* of half of 45 degrees */
#define MOTES_QUARTER_PI 0.785398163f

/* Taylor series in x^2, highest power first: of (sin x - x) / x^3, (atan x - x) / x^3 and
 * (atanh x - x) / x^3. */
static const float motes_sin_series[6] = {1.0f / 6227020800.0f, -1.0f / 39916800.0f, 1.0f / 362880,
                                          -1.0f / 5040,         1.0f / 120,          -1.0f / 6};
static const float motes_atan_series[8] = {1.0f / 17, -1.0f / 15, 1.0f / 13, -1.0f / 11,
                                           1.0f / 9,  -1.0f / 7,  1.0f / 5,  -1.0f / 3};
static const float motes_atanh_series[4] = {1.0f / 9, 1.0f / 7, 1.0f / 5, 1.0f / 3};

#endif
