#include "rules/expressions.h"

#include "rules/names.h"
#include "rules/operands.h"

/* The functions that every level of nesting passes through keep their stack frames small, by
 * leaving the rarer cases to functions with frames of their own. */

static motes_operand parse_primary(motes_parser *p) {
    const motes_token token = p->token;
    if (token.kind == MOTES_TOKEN_INT || token.kind == MOTES_TOKEN_FLOAT) {
        motes_parse_token(p);
        return motes_scalar(token.kind == MOTES_TOKEN_INT ? MOTES_INT : MOTES_FLOAT,
                            motes_graph_bits(&p->graph, token.bits), token);
    }
    if (motes_accept(p, "(")) {
        const motes_operand inner = motes_parse_expression(p);
        motes_expect(p, ")");
        return inner;
    }
    if (motes_accept(p, "true") || motes_accept(p, "false")) {
        return motes_scalar(MOTES_BOOL, *token.at == 't' ? MOTES_TERM_TRUE : MOTES_TERM_FALSE,
                            token);
    }
    if (token.kind != MOTES_TOKEN_NAME) {
        return motes_unexpected(p, "a value");
    }
    motes_parse_token(p);
    return motes_token_is(p->token, "(") ? p->call(p, token) : motes_value_named(p, token);
}

static motes_operand pick(const motes_operand *whole, const uint32_t *places, uint32_t count) {
    motes_operand picked = *whole;
    picked.type = motes_floats(count);
    uint32_t seen = 0;
    for (uint32_t part = 0; part < count; part++) {
        picked.parts[part] = whole->parts[places[part]];
        picked.cells[part] = whole->cells[places[part]];
        if (seen >> places[part] & 1 && picked.cells[0]) {
            picked.cells[0] = NULL;
            picked.why_fixed = "cannot be assigned to with one part named twice";
        }
        seen |= 1u << places[part];
    }
    if (!whole->cells[0]) {
        picked.cells[0] = NULL;
    }
    return picked;
}

static MOTES_OWN_FRAME motes_operand parse_swizzle(motes_parser *p, const motes_operand *whole) {
    static const char letters[] = "xyzwrgbastpq";
    if (p->token.kind != MOTES_TOKEN_NAME) {
        return motes_unexpected(p, "a part, such as `x`");
    }
    const motes_token name = motes_parse_token(p);
    uint32_t places[4] = {0};
    for (int i = 0; i < name.length; i++) {
        const char *letter = strchr(letters, name.at[i]);
        if (i == 4 || !letter || whole->type < MOTES_FLOAT ||
            (uint32_t)(letter - letters) % 4 >= motes_width_of(whole->type)) {
            return motes_parse_fault(p, name.at, "this has the type %s, which has no part `%.*s`%s",
                                     motes_type_names[whole->type], MOTES_TEXT_OF(name),
                                     motes_token_is(whole->start, "color") && name.at[i] == 'a'
                                         ? "; use `opacity`"
                                         : "");
        }
        places[i] = (uint32_t)(letter - letters) % 4;
    }
    return pick(whole, places, (uint32_t)name.length);
}

static MOTES_OWN_FRAME motes_operand parse_index(motes_parser *p, const motes_operand *whole) {
    const motes_operand index = motes_convert(p, motes_parse_expression(p), MOTES_INT);
    motes_expect(p, "]");
    if (whole->type <= MOTES_FLOAT) {
        return motes_parse_fault(p, whole->start.at, "only a vector has an index, and not %s",
                                 motes_type_names[whole->type]);
    }
    /* Where no lane goes, values mean nothing. */
    const bool is_taken = p->active != MOTES_TERM_FALSE;
    const uint32_t place = is_taken ? p->graph.nodes[index.parts[0]].from[0] : 0;
    if (is_taken &&
        (!motes_is_constant(&p->graph, index.parts[0]) || place >= motes_width_of(whole->type))) {
        return motes_parse_fault(p, index.start.at, "an index must be a constant from 0 to %u",
                                 motes_width_of(whole->type) - 1);
    }
    return pick(whole, &place, 1);
}

/* For ++, -- and the like of +=, whose operators are all but their last letters. */
static motes_operand update(motes_parser *p, const motes_operand *target, motes_token symbol,
                            motes_operand by) {
    motes_token shorter = symbol;
    shorter.length--;
    motes_operand present = *target;
    for (uint32_t part = 0; target->cells[0] && part < motes_width_of(target->type); part++) {
        present.parts[part] = *target->cells[part]; /* the right side may have changed it */
    }
    motes_operand value = motes_operate(p, motes_operator_of(shorter), symbol, present, by);
    value.start = by.start;
    return motes_assign(p, target, value);
}

static bool is_increment(motes_token token) {
    return motes_token_is(token, "++") || motes_token_is(token, "--");
}

static MOTES_OWN_FRAME motes_operand increment(motes_parser *p, const motes_operand *target,
                                               motes_token symbol) {
    return update(p, target, symbol,
                  motes_scalar(MOTES_INT, motes_graph_bits(&p->graph, 1), symbol));
}

static motes_operand parse_postfix(motes_parser *p) {
    motes_operand value = parse_primary(p);
    for (;;) {
        if (motes_accept(p, ".")) {
            value = parse_swizzle(p, &value);
        } else if (motes_accept(p, "[")) {
            value = parse_index(p, &value);
        } else if (is_increment(p->token)) {
            increment(p, &value, motes_parse_token(p));
            value.cells[0] = NULL;
            value.why_fixed = NULL;
        } else {
            return value;
        }
    }
}

static motes_operand parse_unary(motes_parser *p) {
    const motes_token symbol = p->token;
    if (!is_increment(symbol) && !(symbol.length == 1 && strchr("+-!~", *symbol.at))) {
        return parse_postfix(p);
    }
    motes_parse_token(p);
    motes_nest(p);
    const motes_operand value = parse_unary(p);
    p->nesting--;
    return symbol.length == 2 ? increment(p, &value, symbol) : motes_operate_on(p, symbol, value);
}

static motes_term active_where(motes_parser *p, motes_term lanes, motes_term condition,
                               bool holds) {
    return motes_graph_apply(&p->graph, MOTES_OP_AND, lanes,
                             holds ? condition : motes_graph_not(&p->graph, condition));
}

static motes_operand parse_binary(motes_parser *p, int least) {
    motes_operand left = parse_unary(p);
    for (;;) {
        const motes_operator *operator= motes_operator_of(p->token);
        if (!operator|| operator->precedence<least) {
            return left;
        }
        const motes_token symbol = motes_parse_token(p);
        const motes_term active = p->active;
        /* The right side of && and || has its effects only where it decides. */
        if (operator->family == MOTES_LOGIC && operator->on_ints != MOTES_OP_XOR &&
            left.type == MOTES_BOOL) {
            p->active = active_where(p, active, left.parts[0], operator->on_ints == MOTES_OP_AND);
        }
        motes_nest(p);
        const motes_operand right = parse_binary(p, operator->precedence + 1);
        p->nesting--;
        p->active = active;
        left = motes_operate(p, operator, symbol, left, right);
    }
}

static MOTES_OWN_FRAME motes_operand parse_choice(motes_parser *p, motes_operand condition) {
    const motes_term active = p->active, holds = motes_convert(p, condition, MOTES_BOOL).parts[0];
    p->active = active_where(p, active, holds, true);
    motes_operand yes = motes_parse_expression(p);
    motes_expect(p, ":");
    p->active = active_where(p, active, holds, false);
    motes_operand no = motes_parse_assignment(p);
    p->active = active;
    motes_operand chosen = {.type = yes.type > no.type ? yes.type : no.type,
                            .start = condition.start};
    yes = motes_convert(p, yes, chosen.type);
    no = motes_convert(p, no, chosen.type);
    for (uint32_t part = 0; part < motes_width_of(chosen.type); part++) {
        chosen.parts[part] = motes_graph_select(&p->graph, holds, yes.parts[part], no.parts[part]);
    }
    return chosen;
}

motes_operand motes_parse_assignment(motes_parser *p) {
    motes_nest(p);
    motes_operand value = parse_binary(p, 0);
    const motes_token symbol = p->token;
    if (motes_accept(p, "?")) {
        value = parse_choice(p, value);
    } else if (symbol.kind == MOTES_TOKEN_SYMBOL && symbol.at[symbol.length - 1] == '=') {
        motes_parse_token(p);
        const motes_operand right = motes_parse_assignment(p);
        value =
            symbol.length == 1 ? motes_assign(p, &value, right) : update(p, &value, symbol, right);
    }
    p->nesting--;
    return value;
}

motes_operand motes_parse_expression(motes_parser *p) {
    uint32_t effects = p->effects;
    motes_operand value = motes_parse_assignment(p);
    while (motes_token_is(p->token, ",")) {
        if (p->effects == effects) {
            return motes_parse_fault(p, p->token.at,
                                     "a comma drops the value before it; a vector is written as "
                                     "`vec3(1, 0, 0)`");
        }
        motes_parse_token(p);
        effects = p->effects;
        value = motes_parse_assignment(p);
    }
    return value;
}

void motes_parse_effects(motes_parser *p) {
    do {
        const uint32_t effects = p->effects;
        const motes_token start = p->token;
        motes_parse_assignment(p);
        if (p->effects == effects) {
            motes_parse_fault(p, start.at, "this value is never used; %s",
                              start.kind == MOTES_TOKEN_NAME
                                  ? "assign it to something with `=`"
                                  : "a decimal has a point, not a comma");
        }
    } while (motes_accept(p, ","));
}

motes_term motes_parse_condition(motes_parser *p) {
    return motes_convert(p, motes_parse_expression(p), MOTES_BOOL).parts[0];
}
