#include "rules/operands.h"

const char *const motes_type_names[] = {"void", "bool", "int", "float", "vec2", "vec3", "vec4"};

bool motes_type_of(motes_token token, motes_rule_type *type) {
    for (int named = MOTES_VOID; named <= MOTES_VEC4; named++) {
        if (motes_token_is(token, motes_type_names[named])) {
            *type = (motes_rule_type)named;
            return true;
        }
    }
    return false;
}

motes_term motes_float_part(motes_parser *p, const motes_operand *operand, uint32_t part) {
    const motes_term term = operand->parts[operand->type > MOTES_FLOAT ? part : 0];
    if (operand->type == MOTES_BOOL) {
        return motes_graph_apply(&p->graph, MOTES_OP_AND, term, motes_graph_float(&p->graph, 1));
    }
    return operand->type == MOTES_INT ? motes_graph_apply(&p->graph, MOTES_OP_TO_FLOAT, term, 0)
                                      : term;
}

static const char *advice_for(motes_rule_type given, motes_rule_type wanted) {
    if (given > MOTES_FLOAT && wanted == MOTES_FLOAT) {
        return "; take a part, such as .x, or its length(...)";
    }
    return given != MOTES_VOID && wanted == MOTES_BOOL ? "; compare it, with == or >" : "";
}

motes_operand motes_convert(motes_parser *p, motes_operand operand, motes_rule_type type) {
    if (operand.type == MOTES_INT && type == MOTES_FLOAT) {
        return motes_scalar(type, motes_float_part(p, &operand, 0), operand.start);
    }
    if (operand.type == type) {
        return operand;
    }
    const char *const wanted = motes_type_names[type];
    const char *const given = motes_type_names[operand.type];
    if (operand.type == MOTES_VOID || type == MOTES_BOOL || operand.type > MOTES_FLOAT) {
        return motes_parse_fault(p, operand.start.at, "this has the type %s, where %s is needed%s",
                                 given, wanted, advice_for(operand.type, type));
    }
    return motes_parse_fault(p, operand.start.at,
                             "this has the type %s, where %s is needed; write %s(...) around it",
                             given, wanted, wanted);
}

static motes_term construct_scalar(motes_parser *p, motes_rule_type type,
                                   const motes_operand *from) {
    motes_graph *graph = &p->graph;
    const motes_term term = from->parts[0];
    if (type == from->type || type == MOTES_FLOAT) {
        return type == MOTES_FLOAT ? motes_float_part(p, from, 0) : term;
    }
    if (type == MOTES_BOOL) {
        return motes_graph_not(
            graph,
            motes_graph_apply(graph, from->type == MOTES_INT ? MOTES_OP_INT_EQUAL : MOTES_OP_EQUAL,
                              term, MOTES_TERM_ZERO));
    }
    return from->type == MOTES_BOOL
               ? motes_graph_apply(graph, MOTES_OP_AND, term, motes_graph_bits(graph, 1))
               : motes_graph_apply(graph, MOTES_OP_TO_INT, term, 0);
}

motes_operand motes_construct(motes_parser *p, motes_token name, motes_rule_type type,
                              const motes_operand *arguments, uint32_t count) {
    const uint32_t width = motes_width_of(type);
    motes_operand made = {.type = type, .start = name};
    uint32_t given = 0;
    for (uint32_t k = 0; k < count; k++) {
        if (arguments[k].type == MOTES_VOID) {
            return motes_convert(p, arguments[k], MOTES_FLOAT);
        }
        for (uint32_t part = 0; part < motes_width_of(arguments[k].type); part++, given++) {
            if (given < width) {
                made.parts[given] = motes_float_part(p, &arguments[k], part);
            }
        }
    }
    /* A lone scalar fills the vector, and a lone vector may be cut short. */
    if (width == 0 || (given != width && !(count == 1 && (given == 1 || given > width)))) {
        return motes_parse_fault(p, name.at, "`%s` takes %u number%s, not %u",
                                 motes_type_names[type], width, width == 1 ? "" : "s", given);
    }
    for (uint32_t part = given; part < width; part++) {
        made.parts[part] = made.parts[0];
    }
    return width == 1 ? motes_scalar(type, construct_scalar(p, type, arguments), name) : made;
}

#define OP(name) MOTES_OP_##name
/* An int is at most another if that is not less. The remainder has no operation of its own. */
static const motes_operator operators[] = {
    {"*", 11, MOTES_ARITHMETIC, OP(MUL), OP(INT_MUL), false, false},
    {"/", 11, MOTES_ARITHMETIC, OP(DIV), OP(INT_DIV), false, false},
    {"%", 11, MOTES_ON_INTS, OP(COPY), OP(INT_DIV), false, false},
    {"+", 10, MOTES_ARITHMETIC, OP(ADD), OP(INT_ADD), false, false},
    {"-", 10, MOTES_ARITHMETIC, OP(SUB), OP(INT_SUB), false, false},
    {"<<", 9, MOTES_ON_INTS, OP(COPY), OP(SHIFT_LEFT), false, false},
    {">>", 9, MOTES_ON_INTS, OP(COPY), OP(SHIFT_RIGHT), false, false},
    {"<", 8, MOTES_ORDERING, OP(LESS), OP(INT_LESS), false, false},
    {">", 8, MOTES_ORDERING, OP(LESS), OP(INT_LESS), true, false},
    {"<=", 8, MOTES_ORDERING, OP(AT_MOST), OP(INT_LESS), false, false},
    {">=", 8, MOTES_ORDERING, OP(AT_MOST), OP(INT_LESS), true, false},
    {"==", 7, MOTES_EQUALITY, OP(EQUAL), OP(INT_EQUAL), false, false},
    {"!=", 7, MOTES_EQUALITY, OP(EQUAL), OP(INT_EQUAL), false, true},
    {"&", 6, MOTES_ON_INTS, OP(COPY), OP(AND), false, false},
    {"^", 5, MOTES_ON_INTS, OP(COPY), OP(XOR), false, false},
    {"|", 4, MOTES_ON_INTS, OP(COPY), OP(OR), false, false},
    {"&&", 3, MOTES_LOGIC, OP(COPY), OP(AND), false, false},
    {"^^", 2, MOTES_LOGIC, OP(COPY), OP(XOR), false, false},
    {"||", 1, MOTES_LOGIC, OP(COPY), OP(OR), false, false}};

const motes_operator *motes_operator_of(motes_token token) {
    for (size_t i = 0; token.kind == MOTES_TOKEN_SYMBOL && i < sizeof operators / sizeof *operators;
         i++) {
        if (motes_token_is(token, operators[i].symbol)) {
            return &operators[i];
        }
    }
    return NULL;
}

static bool takes(const motes_operator *operator, motes_rule_type a, motes_rule_type b) {
    const bool are_numbers = a >= MOTES_INT && b >= MOTES_INT,
               are_scalars = are_numbers && a <= MOTES_FLOAT && b <= MOTES_FLOAT;
    const bool fits[] = {[MOTES_ARITHMETIC] =
                             are_numbers && (a == b || a <= MOTES_FLOAT || b <= MOTES_FLOAT),
                         [MOTES_ON_INTS] = a == MOTES_INT && b == MOTES_INT,
                         [MOTES_ORDERING] = are_scalars,
                         [MOTES_EQUALITY] = are_scalars || (a == b && a != MOTES_VOID),
                         [MOTES_LOGIC] = a == MOTES_BOOL && b == MOTES_BOOL};
    return fits[operator->family];
}

static motes_term operate_on_ints(motes_graph *graph, const motes_operator *operator, motes_term a,
                                  motes_term b) {
    if (operator->on_floats == MOTES_OP_AT_MOST) {
        return motes_graph_not(graph, motes_graph_apply(graph, MOTES_OP_INT_LESS, b, a));
    }
    const motes_term result = motes_graph_apply(graph, operator->on_ints, a, b);
    return operator->symbol[0] == '%'
               ? motes_graph_apply(graph, MOTES_OP_INT_SUB, a,
                                   motes_graph_apply(graph, MOTES_OP_INT_MUL, result, b))
               : result;
}

motes_operand motes_operate(motes_parser *p, const motes_operator *operator, motes_token symbol,
                            motes_operand a, motes_operand b) {
    if (!takes(operator, a.type, b.type)) {
        const char first = operator->symbol[0];
        return motes_parse_fault(p, symbol.at, "`%s` cannot take %s and %s%s", operator->symbol,
                                 motes_type_names[a.type], motes_type_names[b.type],
                                 first == '%' ? "; use mod(x, y)" :
                                 operator->family == MOTES_ORDERING
                                     ? "; compare parts, or a length(...)"
                                 : first == '^' ? "; for a power, use pow(x, y)"
                                                : "");
    }
    motes_graph *graph = &p->graph;
    const motes_operand *left = operator->swaps ? &b : & a, *right = operator->swaps ? &a : & b;
    motes_operand result = {.type = a.type > b.type ? a.type : b.type, .start = a.start};
    const uint32_t width = motes_width_of(result.type);
    for (uint32_t part = 0; part < width; part++) {
        result.parts[part] =
            result.type < MOTES_FLOAT
                ? operate_on_ints(graph, operator, left->parts[0], right->parts[0])
                : motes_graph_apply(graph, operator->on_floats, motes_float_part(p, left, part),
                                    motes_float_part(p, right, part));
    }
    if (operator->family != MOTES_ORDERING && operator->family != MOTES_EQUALITY) {
        return result;
    }
    motes_term all = MOTES_TERM_TRUE;
    for (uint32_t part = 0; part < width; part++) {
        all = motes_graph_apply(graph, MOTES_OP_AND, all, result.parts[part]);
    }
    return motes_scalar(MOTES_BOOL, operator->negates ? motes_graph_not(graph, all) : all, a.start);
}

motes_operand motes_operate_on(motes_parser *p, motes_token symbol, motes_operand a) {
    const char sign = *symbol.at;
    if (sign == '!'   ? a.type != MOTES_BOOL
        : sign == '~' ? a.type != MOTES_INT
                      : a.type < MOTES_INT) {
        return motes_parse_fault(p, symbol.at, "`%c` cannot take %s", sign,
                                 motes_type_names[a.type]);
    }
    if (sign == '!' || sign == '~') {
        return motes_scalar(a.type, motes_graph_not(&p->graph, a.parts[0]), symbol);
    }
    /* As a product, a negation can be merged with the operation that uses it. */
    const motes_term factor = motes_graph_bits(&p->graph, sign == '-' ? UINT32_MAX : 1);
    return motes_operate(p, &operators[0], symbol, motes_scalar(MOTES_INT, factor, symbol), a);
}

motes_operand motes_assign(motes_parser *p, const motes_operand *target, motes_operand value) {
    if (!target->cells[0]) {
        return target->why_fixed
                   ? motes_parse_fault(p, target->start.at, "`%.*s` %s",
                                       MOTES_TEXT_OF(target->start), target->why_fixed)
                   : motes_parse_fault(p, target->start.at, "this cannot be assigned to");
    }
    p->effects++;
    value = motes_convert(p, value, target->type);
    motes_operand result = {.type = target->type, .start = target->start};
    const motes_term lanes = p->active == target->owners ? MOTES_TERM_TRUE : p->active;
    for (uint32_t part = 0; part < motes_width_of(target->type); part++) {
        result.parts[part] = value.parts[part];
        *target->cells[part] =
            motes_graph_select(&p->graph, lanes, value.parts[part], *target->cells[part]);
    }
    return result;
}
