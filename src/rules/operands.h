/* The types of a rule's values, and what its operators do to them. */
#ifndef MOTES_RULES_OPERANDS_H
#define MOTES_RULES_OPERANDS_H

#include "rules/parser.h"

extern const char *const motes_type_names[MOTES_VEC4 + 1];

/* Whether the token names a type. */
bool motes_type_of(motes_token token, motes_rule_type *type);

static inline uint32_t motes_width_of(motes_rule_type type) {
    return type > MOTES_FLOAT ? (uint32_t)(type - MOTES_FLOAT + 1) : type != MOTES_VOID;
}

static inline motes_rule_type motes_floats(uint32_t width) {
    return (motes_rule_type)(MOTES_FLOAT + width - 1);
}

static inline motes_operand motes_scalar(motes_rule_type type, motes_term term, motes_token start) {
    return (motes_operand){.type = type, .parts = {term}, .start = start};
}

/* One part as a float. A scalar stands for every part. */
motes_term motes_float_part(motes_parser *p, const motes_operand *operand, uint32_t part);

/* Only an int turns into a float by itself. Any other change of type is a fault. */
motes_operand motes_convert(motes_parser *p, motes_operand operand, motes_rule_type type);

/* The type's constructor, such as vec3(position.xz, 0). */
motes_operand motes_construct(motes_parser *p, motes_token name, motes_rule_type type,
                              const motes_operand *arguments, uint32_t count);

typedef struct motes_operator {
    const char *symbol;
    int precedence; /* higher binds more tightly */
    enum {
        MOTES_ARITHMETIC,
        MOTES_ON_INTS,
        MOTES_ORDERING,
        MOTES_EQUALITY,
        MOTES_LOGIC
    } family;
    motes_operation on_floats, on_ints;
    bool swaps, negates;
} motes_operator;

/* The binary operator that the token is, or null. */
const motes_operator *motes_operator_of(motes_token token);

/* `symbol` is where it was written. */
motes_operand motes_operate(motes_parser *p, const motes_operator *operator, motes_token symbol,
                            motes_operand a, motes_operand b);

/* For a prefix of +, -, ! or ~. */
motes_operand motes_operate_on(motes_parser *p, motes_token symbol, motes_operand a);

/* Writes the value in the active lanes, and returns it. */
motes_operand motes_assign(motes_parser *p, const motes_operand *target, motes_operand value);

#endif
