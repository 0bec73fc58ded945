#include "rules/statements.h"

#include "rules/expressions.h"
#include "rules/names.h"
#include "rules/operands.h"

static void parse_statement(motes_parser *p, uint32_t scope);

static motes_term both(motes_parser *p, motes_term a, motes_term b) {
    return motes_graph_apply(&p->graph, MOTES_OP_AND, a, b);
}

static motes_term either(motes_parser *p, motes_term a, motes_term b) {
    return motes_graph_apply(&p->graph, MOTES_OP_OR, a, b);
}

/* A rule's last statement needs no semicolon. */
static void end_statement(motes_parser *p) {
    if (p->token.kind != MOTES_TOKEN_END) {
        motes_expect(p, ";");
    }
}

static motes_token parse_name(motes_parser *p) {
    if (p->token.kind != MOTES_TOKEN_NAME) {
        motes_unexpected(p, "a name");
    }
    return motes_parse_token(p);
}

static motes_token after(motes_token token) {
    return motes_token_from(token.at + token.length);
}

static bool begins_declaration(const motes_parser *p) {
    motes_rule_type type;
    return motes_token_is(p->token, "const") ||
           (motes_type_of(p->token, &type) && !motes_token_is(after(p->token), "("));
}

static motes_rule_type parse_type(motes_parser *p) {
    motes_rule_type type = MOTES_FLOAT;
    if (!motes_type_of(p->token, &type) || type == MOTES_VOID) {
        const bool is_unknown = p->token.kind == MOTES_TOKEN_NAME && type != MOTES_VOID &&
                                after(p->token).kind == MOTES_TOKEN_NAME;
        is_unknown ? motes_refuse_name(p, p->token, false) : motes_unexpected(p, "a value's type");
    }
    motes_parse_token(p);
    return type;
}

static void parse_declaration(motes_parser *p, uint32_t scope) {
    const bool is_const = motes_accept(p, "const");
    const motes_rule_type type = parse_type(p);
    do {
        const motes_token name = parse_name(p);
        if (motes_token_is(p->token, "[") || motes_token_is(p->token, "(")) {
            motes_parse_fault(p, p->token.at, "%s",
                              *p->token.at == '[' ? "rules do not have arrays"
                                                  : "a function cannot be defined inside braces");
        }
        motes_declare(p, name,
                      motes_accept(p, "=") ? motes_convert(p, motes_parse_assignment(p), type)
                                           : (motes_operand){.type = type},
                      is_const, scope);
    } while (motes_accept(p, ","));
}

/* A declaration, an expression or nothing. */
static void parse_simple(motes_parser *p, uint32_t scope) {
    if (begins_declaration(p)) {
        parse_declaration(p, scope);
    } else if (!motes_token_is(p->token, ";")) {
        motes_parse_effects(p);
    }
    end_statement(p);
}

static void parse_in_own_scope(motes_parser *p) {
    const uint32_t scope = p->variable_count;
    parse_statement(p, scope);
    motes_end_scope(p, scope);
}

static void parse_until_brace(motes_parser *p, uint32_t scope) {
    while (p->token.kind != MOTES_TOKEN_END && !motes_token_is(p->token, "}")) {
        parse_statement(p, scope);
    }
    motes_expect(p, "}");
    motes_end_scope(p, scope);
}

/* A chain of `else if` is one loop, so that it counts as no nesting. */
static void parse_if(motes_parser *p) {
    const motes_term entered = p->active;
    const uint32_t jumps = p->jumps;
    const bool had_returned = p->frame.surely_returns;
    motes_term done = MOTES_TERM_FALSE;
    bool has_else, all_return = true;
    do {
        motes_expect(p, "(");
        const motes_term holds = motes_parse_condition(p), undecided = p->active;
        motes_expect(p, ")");
        p->active = both(p, undecided, holds);
        parse_in_own_scope(p);
        all_return = all_return && p->frame.surely_returns;
        p->frame.surely_returns = had_returned;
        done = either(p, done, p->active);
        p->active = both(p, undecided, motes_graph_not(&p->graph, holds));
        has_else = motes_accept(p, "else");
    } while (has_else && motes_accept(p, "if"));
    if (has_else) {
        parse_in_own_scope(p);
    }
    p->frame.surely_returns = all_return && p->frame.surely_returns;
    p->active = p->jumps == jumps ? entered : either(p, done, p->active);
}

/* The places of a loop's parts in the text. */
typedef struct loop {
    const char *keyword, *condition, *increment, *body, *end; /* the second and third may be null */
    uint32_t first_counter;                                   /* of its own variables */
    bool tests_first;
} loop;

static const char *skim_clause(motes_parser *p, bool is_condition, const char *ending) {
    const char *clause =
        motes_token_is(p->token, ending) && (*ending == ';' || !is_condition) ? NULL : p->token.at;
    if (clause && is_condition) {
        motes_parse_condition(p);
    } else if (clause) {
        motes_parse_expression(p);
    }
    motes_expect(p, ending);
    return clause;
}

/* Reads the loop once with no lanes, to check it and find its parts. */
static void skim_loop(motes_parser *p, loop *l) {
    if (*l->keyword == 'd') {
        l->body = p->token.at;
        parse_in_own_scope(p);
        motes_expect(p, "while");
        motes_expect(p, "(");
    }
    l->condition = skim_clause(p, true, *l->keyword == 'f' ? ";" : ")");
    l->increment = *l->keyword == 'f' ? skim_clause(p, false, ")") : NULL;
    if (*l->keyword == 'd') {
        end_statement(p);
    } else {
        l->body = p->token.at;
        parse_in_own_scope(p);
    }
    l->end = p->end_of_last;
}

static void take_turn(motes_parser *p, const loop *l) {
    const motes_term entered = p->active, returned = p->frame.returned;
    p->frame.continued = MOTES_TERM_FALSE;
    p->frame.has_broken = false;
    motes_parse_from(p, l->body);
    parse_in_own_scope(p);
    /* After `continue` alone the mask is the same term, so a `while` keeps its constant counter. */
    p->active = p->frame.has_broken || p->frame.returned != returned
                    ? either(p, p->active, p->frame.continued)
                    : entered;
    /* Lanes that have left never see the counters again, which so stay constants. */
    for (uint32_t v = l->first_counter; v < p->variable_count; v++) {
        p->variables[v].owners = p->active;
    }
    if (l->increment) {
        motes_parse_from(p, l->increment);
        motes_parse_expression(p);
    }
}

/* It ends once no lane can be left, which takes a condition that has become a constant. */
static void unroll(motes_parser *p, const loop *l) {
    const char *const outer = p->loop;
    const bool is_outer_open = p->is_loop_open;
    p->loop = is_outer_open ? outer : l->keyword;
    for (bool tests = l->tests_first; p->active != MOTES_TERM_FALSE && p->status == MOTES_OK;
         tests = true) {
        if (tests && l->condition) {
            motes_parse_from(p, l->condition);
            const motes_term holds = motes_parse_condition(p);
            p->is_loop_open = is_outer_open || !motes_is_constant(&p->graph, holds);
            p->active = both(p, p->active, holds);
        }
        if (p->active != MOTES_TERM_FALSE) {
            take_turn(p, l);
        }
    }
    p->loop = outer;
    p->is_loop_open = is_outer_open;
}

static void parse_loop(motes_parser *p) {
    loop l = {.keyword = motes_parse_token(p).at, .first_counter = p->variable_count};
    l.tests_first = *l.keyword != 'd';
    if (l.tests_first) {
        motes_expect(p, "(");
    }
    if (*l.keyword == 'f') {
        parse_simple(p, l.first_counter);
    }
    const motes_frame_of_call outer = p->frame;
    const motes_term entered = p->active;
    const uint32_t jumps = p->jumps;
    p->frame.is_in_loop = true;
    p->active = MOTES_TERM_FALSE;
    skim_loop(p, &l);
    p->active = entered;
    unroll(p, &l);
    motes_parse_from(p, l.end);

    const bool has_returned = p->frame.returned != outer.returned;
    p->active =
        has_returned ? both(p, entered, motes_graph_not(&p->graph, p->frame.returned)) : entered;
    p->jumps = jumps + has_returned;
    p->frame.is_in_loop = outer.is_in_loop;
    p->frame.surely_returns = outer.surely_returns;
    p->frame.has_broken = outer.has_broken;
    p->frame.continued = outer.continued;
    p->variable_count = l.first_counter;
}

static void parse_return(motes_parser *p) {
    motes_frame_of_call *frame = &p->frame;
    const motes_rule_type type = frame->function ? frame->function->type : MOTES_VOID;
    if (type != MOTES_VOID) {
        const motes_operand value = motes_convert(p, motes_parse_expression(p), type);
        const motes_term lanes =
            frame->returned == MOTES_TERM_FALSE && p->active != MOTES_TERM_FALSE ? MOTES_TERM_TRUE
                                                                                 : p->active;
        for (uint32_t part = 0; part < motes_width_of(type); part++) {
            frame->result[part] =
                motes_graph_select(&p->graph, lanes, value.parts[part], frame->result[part]);
        }
    } else if (p->token.kind != MOTES_TOKEN_END && !motes_token_is(p->token, ";") &&
               !motes_token_is(p->token, "}")) {
        motes_parse_fault(p, p->token.at, "expected `;`, since %s",
                          frame->function ? "a void function returns nothing"
                                          : "a rule returns nothing; it assigns to attributes");
    }
    frame->surely_returns = true;
    frame->returned = either(p, frame->returned, p->active);
}

static void parse_jump(motes_parser *p) {
    const motes_token keyword = motes_parse_token(p);
    if (*keyword.at == 'r') {
        parse_return(p);
    } else if (!p->frame.is_in_loop) {
        motes_parse_fault(p, keyword.at, "`%.*s` is not in a loop", MOTES_TEXT_OF(keyword));
    } else if (*keyword.at == 'c') {
        p->frame.continued = either(p, p->frame.continued, p->active);
    } else {
        p->frame.has_broken = p->frame.has_broken || p->active != MOTES_TERM_FALSE;
    }
    p->jumps += p->active != MOTES_TERM_FALSE;
    p->active = MOTES_TERM_FALSE;
    end_statement(p);
}

static bool is_any_of(motes_token token, const char *first, const char *second, const char *third) {
    return motes_token_is(token, first) || motes_token_is(token, second) ||
           motes_token_is(token, third);
}

static void parse_statement(motes_parser *p, uint32_t scope) {
    motes_nest(p);
    if (p->token.kind == MOTES_TOKEN_END) {
        motes_unexpected(p, "a statement");
    } else if (motes_accept(p, "{")) {
        parse_until_brace(p, p->variable_count);
    } else if (motes_accept(p, "if")) {
        parse_if(p);
    } else if (is_any_of(p->token, "for", "while", "do")) {
        parse_loop(p);
    } else if (is_any_of(p->token, "break", "continue", "return")) {
        parse_jump(p);
    } else {
        parse_simple(p, scope);
    }
    p->nesting--;
}

static void parse_arguments(motes_parser *p, motes_function *function,
                            const motes_operand *arguments) {
    uint32_t count = 0;
    const bool has_none = motes_accept(p, "void") || motes_token_is(p->token, ")");
    while (!has_none && (count == 0 || motes_accept(p, ","))) {
        if (count == MOTES_MAX_ARGUMENTS) {
            motes_parse_fault(p, p->token.at, "a function has at most %d arguments",
                              MOTES_MAX_ARGUMENTS);
            break;
        }
        const bool is_const = motes_accept(p, "const");
        motes_accept(p, "in");
        const motes_rule_type type = function->argument_types[count] = parse_type(p);
        motes_declare(p, parse_name(p),
                      arguments ? arguments[count] : (motes_operand){.type = type}, is_const,
                      p->frame.first_local);
        count++;
    }
    function->argument_count = count;
    motes_expect(p, ")");
}

motes_operand motes_parse_function(motes_parser *p, motes_function *function,
                                   const motes_operand *arguments) {
    const motes_frame_of_call outer = p->frame;
    const motes_term entered = p->active;
    const uint32_t jumps = p->jumps;
    p->frame = (motes_frame_of_call){.function = function,
                                     .globals = function->globals,
                                     .first_local = p->variable_count,
                                     .functions = (uint32_t)(function - p->functions)};
    p->active = arguments ? entered : MOTES_TERM_FALSE;
    motes_parse_from(p, function->arguments);
    parse_arguments(p, function, arguments);
    motes_expect(p, "{");
    parse_until_brace(p, p->frame.first_local);
    if (function->type != MOTES_VOID && !p->frame.surely_returns) {
        motes_parse_fault(p, function->name.at, "`%.*s` needs a `return` at its end",
                          MOTES_TEXT_OF(function->name));
    }
    motes_operand result = {.type = function->type};
    memcpy(result.parts, p->frame.result, sizeof result.parts);
    p->frame = outer;
    p->active = entered;
    p->jumps = jumps;
    return result;
}

static void define_function(motes_parser *p, motes_rule_type type) {
    motes_parse_token(p);
    const motes_token name = motes_parse_token(p);
    motes_check_new_name(p, name);
    /* Nothing would call it, and the rule would do nothing without a word. */
    if (motes_token_is(name, "main")) {
        motes_parse_fault(p, name.at, "a rule has no `main`; write its statements by themselves");
    }
    for (uint32_t f = 0; f < p->frame.functions; f++) {
        if (motes_same_token(p->functions[f].name, name)) {
            motes_parse_fault(p, name.at, "`%.*s` is defined already, and rules have no overloads",
                              MOTES_TEXT_OF(name));
        }
    }
    if (p->frame.functions == MOTES_MAX_FUNCTIONS) {
        motes_parse_fault(p, name.at, "a rule has at most %d functions", MOTES_MAX_FUNCTIONS);
    }
    if (p->status == MOTES_OK) {
        motes_function *function = &p->functions[p->frame.functions];
        *function = (motes_function){
            .name = name, .arguments = p->token.at + 1, .type = type, .globals = p->variable_count};
        motes_parse_function(p, function, NULL);
        p->frame.functions++;
    }
}

void motes_parse_block(motes_parser *p) {
    while (p->token.kind != MOTES_TOKEN_END) {
        motes_rule_type type;
        if (motes_type_of(p->token, &type) && after(p->token).kind == MOTES_TOKEN_NAME &&
            motes_token_is(after(after(p->token)), "(")) {
            define_function(p, type);
        } else if (motes_token_is(p->token, "}")) {
            motes_parse_fault(p, p->token.at, "this `}` has no `{`");
        } else {
            parse_statement(p, 0);
        }
    }
    motes_end_scope(p, 0);
}
