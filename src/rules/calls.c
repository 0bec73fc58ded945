#include "rules/calls.h"

#include "rules/expressions.h"
#include "rules/library.h"
#include "rules/names.h"
#include "rules/operands.h"
#include "rules/statements.h"

#include <stdio.h>

typedef struct call {
    motes_token name;
    uint32_t count;
    motes_operand arguments[MOTES_MAX_ARGUMENTS];
} call;

static bool has_count(motes_parser *p, const call *c, uint32_t count) {
    if (c->count != count) {
        motes_parse_fault(p, c->name.at, "`%.*s` takes %u argument%s, not %u",
                          MOTES_TEXT_OF(c->name), count, count == 1 ? "" : "s", c->count);
    }
    return p->status == MOTES_OK;
}

static motes_operand call_own(motes_parser *p, motes_function *function, call *c) {
    p->effects++;
    for (uint32_t k = 0; has_count(p, c, function->argument_count) && k < c->count; k++) {
        c->arguments[k] = motes_convert(p, c->arguments[k], function->argument_types[k]);
    }
    if (p->active == MOTES_TERM_FALSE || p->status != MOTES_OK) {
        return (motes_operand){.type = function->type};
    }
    const char *const resume = p->end_of_last;
    const motes_operand result = motes_parse_function(p, function, c->arguments);
    motes_parse_from(p, resume);
    return result;
}

static motes_operand call_kill(motes_parser *p, const call *c) {
    if (p->block != MOTES_RULE_STEP && p->block != MOTES_RULE_COLLISION) {
        return motes_parse_fault(p, c->name.at, "only a `step` or `collision` rule can `kill()`");
    }
    p->effects++;
    motes_term *killed = &p->ports[MOTES_PORT_KILL];
    if (has_count(p, c, 0)) {
        *killed =
            motes_graph_select(&p->graph, p->active, motes_graph_float(&p->graph, 1), *killed);
    }
    return (motes_operand){.type = MOTES_VOID};
}

static uint16_t table_of(motes_parser *p, const call *c, motes_table_source source) {
    uint16_t table = 0;
    while (table < p->table_count && memcmp(&p->tables[table], &source, sizeof source) != 0) {
        table++;
    }
    if (table == MOTES_MAX_RULE_TABLES) {
        motes_parse_fault(p, c->name.at, "a rule reads at most %d curves and grids",
                          MOTES_MAX_RULE_TABLES);
        return 0;
    }
    p->tables[table] = source;
    p->table_count += table == p->table_count;
    return table;
}

static motes_operand vector_from(const motes_parser *p, motes_term x) {
    const motes_term step = p->graph.status == MOTES_OK;
    return (motes_operand){.type = MOTES_VEC3, .parts = {x, x + step, x + 2 * step}};
}

static motes_operand call_parameter(motes_parser *p, int place, const call *c) {
    const uint32_t type = p->scope->parameters[place]->type;
    motes_operand result = {.type = type == MOTES_PARAMETER_CURVE ? MOTES_FLOAT : MOTES_VEC3};
    if (!has_count(p, c, 1)) {
        return result;
    }
    const motes_operand at =
        motes_convert(p, c->arguments[0], type == MOTES_PARAMETER_GRID ? MOTES_VEC3 : MOTES_FLOAT);
    if (type == MOTES_PARAMETER_GRID) {
        const motes_operand centre = motes_value_of_parameter(p, place, c->name);
        motes_graph_node node = {
            MOTES_OP_GRID, table_of(p, c, (motes_table_source){(uint16_t)place, 0}), {0}};
        for (int axis = 0; axis < 3; axis++) {
            node.from[axis] =
                motes_graph_apply(&p->graph, MOTES_OP_SUB, at.parts[axis], centre.parts[axis]);
        }
        return vector_from(p, motes_graph_add(&p->graph, node));
    }
    for (uint32_t part = 0; part < motes_width_of(result.type); part++) {
        const uint16_t table =
            table_of(p, c, (motes_table_source){(uint16_t)place, (uint16_t)part});
        result.parts[part] =
            motes_graph_add(&p->graph, (motes_graph_node){MOTES_OP_CURVE, table, {at.parts[0]}});
    }
    return result;
}

static const char type_letters[] = "?bif234"; /* by motes_rule_type */

/* `shared` gets the widest type among the g's and v's. */
static bool fits(const char *signature, const call *c, motes_rule_type *shared) {
    *shared = MOTES_FLOAT;
    bool matches = strlen(signature) == c->count;
    for (uint32_t k = 0; matches && k < c->count; k++) {
        const bool is_open = signature[k] == 'g' || signature[k] == 'v';
        *shared = is_open && c->arguments[k].type > *shared ? c->arguments[k].type : *shared;
    }
    for (uint32_t k = 0; matches && k < c->count; k++) {
        const motes_rule_type given = c->arguments[k].type,
                              widened = given == MOTES_INT ? MOTES_FLOAT : given;
        matches = signature[k] == 'g'   ? widened == *shared || widened == MOTES_FLOAT
                  : signature[k] == 'v' ? widened == *shared
                                        : signature[k] == type_letters[given] ||
                                              signature[k] == type_letters[widened];
    }
    return matches;
}

static motes_operand apply_operation(motes_parser *p, const motes_library_function *function,
                                     const motes_operand *arguments, uint32_t count) {
    motes_graph_node node = {.operation = (uint16_t)function->operation};
    for (uint32_t k = 0, next = 0; k < count; k++) {
        for (uint32_t part = 0; part < motes_width_of(arguments[k].type); part++) {
            node.from[next++] = arguments[k].parts[part];
        }
    }
    const motes_term term =
        function->operation == MOTES_IS_KNOWN  ? motes_is_constant(&p->graph, node.from[0])
        : function->operation == MOTES_OP_COPY ? node.from[0]
                                               : motes_graph_add(&p->graph, node);
    return function->type == MOTES_VEC3 ? vector_from(p, term)
                                        : (motes_operand){.type = function->type, .parts = {term}};
}

/* The library's expressions have no effects, so they are read for every lane. */
static motes_operand read_body(motes_parser *p, const char *body, const call *c,
                               const motes_operand *arguments) {
    const motes_frame_of_call outer = p->frame;
    const motes_term active = p->active;
    const char *const resume = p->end_of_last;
    p->library_call = outer.is_library ? p->library_call : c->name.at;
    p->frame = (motes_frame_of_call){.first_local = p->variable_count, .is_library = true};
    p->active = MOTES_TERM_TRUE;
    for (uint32_t k = 0; k < c->count; k++) {
        const motes_token name = {.kind = MOTES_TOKEN_NAME, .length = 1, .at = &"abcd"[k]};
        motes_declare(p, name, arguments[k], true, p->variable_count);
    }
    motes_parse_from(p, body);
    const motes_operand result = motes_parse_expression(p);
    p->variable_count = p->frame.first_local;
    p->frame = outer;
    p->active = active;
    motes_parse_from(p, resume);
    return result;
}

static motes_operand call_library(motes_parser *p, const motes_library_function *function,
                                  const call *c, motes_rule_type shared) {
    const char *const signature = function->signature;
    const uint32_t turns = signature[0] == 'g' ? motes_width_of(shared) : 1;
    motes_operand whole = {.type = shared}, arguments[4];
    for (uint32_t part = 0; part < turns; part++) {
        for (uint32_t k = 0; k < c->count; k++) {
            arguments[k] = c->arguments[k];
            if (signature[k] == 'g' || (arguments[k].type == MOTES_INT && signature[k] != 'i')) {
                arguments[k] =
                    motes_scalar(MOTES_FLOAT, motes_float_part(p, &c->arguments[k], part), c->name);
            }
        }
        const motes_operand result = function->body
                                         ? read_body(p, function->body, c, arguments)
                                         : apply_operation(p, function, arguments, c->count);
        if (turns == 1) {
            return result;
        }
        whole.parts[part] = result.parts[0];
    }
    return whole;
}

typedef struct phrase {
    char text[256];
} phrase;

static void add_types(phrase *to, const char *letters) {
    size_t used = strlen(to->text);
    used += (size_t)snprintf(to->text + used, sizeof to->text - used, used ? " or (" : "(");
    for (const char *letter = letters; *letter; letter++) {
        const char *known = strchr(type_letters, *letter);
        used += (size_t)snprintf(to->text + used, sizeof to->text - used, "%s%s",
                                 letter == letters ? "" : ", ",
                                 known ? motes_type_names[known - type_letters] : "T");
    }
    (void)snprintf(to->text + used, sizeof to->text - used, ")");
}

static motes_operand refuse_arguments(motes_parser *p, const motes_library_function *first,
                                      const call *c) {
    phrase given = {""}, wanted = {""};
    char letters[MOTES_MAX_ARGUMENTS + 1] = "";
    for (uint32_t k = 0; k < c->count; k++) {
        letters[k] = type_letters[c->arguments[k].type];
    }
    add_types(&given, letters);
    for (const motes_library_function *row = first; row->name; row++) {
        if (strcmp(row->name, first->name) == 0) {
            add_types(&wanted, row->signature);
        }
    }
    return motes_parse_fault(
        p, c->name.at, "`%s` cannot take %s; it takes %s%s", first->name, given.text, wanted.text,
        strchr(wanted.text, 'T') ? ", where T is float or one vector type" : "");
}

/* Its frame would otherwise be on the stack for each call whose arguments are being read. */
static MOTES_OWN_FRAME motes_operand dispatch(motes_parser *p, call *c) {
    motes_rule_type type;
    if (motes_type_of(c->name, &type)) {
        return motes_construct(p, c->name, type, c->arguments, c->count);
    }
    for (uint32_t f = 0; f < p->frame.functions; f++) {
        if (motes_same_token(p->functions[f].name, c->name)) {
            return call_own(p, &p->functions[f], c);
        }
    }
    const int place = motes_parameter_named(p, c->name);
    if (place >= 0 && p->scope->parameters[place]->type > MOTES_PARAMETER_VEC3) {
        return call_parameter(p, place, c);
    }
    if (motes_token_is(c->name, "kill")) {
        return call_kill(p, c);
    }
    const motes_library_function *named = NULL;
    for (const motes_library_function *row = motes_library; row->name; row++) {
        if (!motes_token_is(c->name, row->name) || (row->name[0] == '_' && !p->frame.is_library)) {
            continue;
        }
        if (fits(row->signature, c, &type)) {
            return call_library(p, row, c, type);
        }
        named = named ? named : row;
    }
    if (p->frame.function && motes_same_token(p->frame.function->name, c->name)) {
        return motes_parse_fault(p, c->name.at, "a function cannot call itself");
    }
    return named ? refuse_arguments(p, named, c) : motes_refuse_name(p, c->name, true);
}

motes_operand motes_parse_call(motes_parser *p, motes_token name) {
    call c = {.name = name};
    motes_expect(p, "(");
    while (c.count == 0 ? !motes_token_is(p->token, ")") : motes_accept(p, ",")) {
        if (c.count == MOTES_MAX_ARGUMENTS) {
            return motes_parse_fault(p, p->token.at, "a call has at most %d arguments",
                                     MOTES_MAX_ARGUMENTS);
        }
        c.arguments[c.count++] = motes_parse_assignment(p);
    }
    motes_expect(p, ")");
    motes_operand result = p->status == MOTES_OK ? dispatch(p, &c) : (motes_operand){0};
    result.start = name;
    result.cells[0] = NULL;
    result.why_fixed = NULL;
    return result;
}
