#include "rules/names.h"

#include "base/spelling.h"
#include "rules/library.h"
#include "rules/operands.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONLY(block) (1u << MOTES_RULE_##block)

enum {
    ANY_BLOCK = (1 << MOTES_RULE_BLOCKS) - 1,
    NAME_SIZE = MOTES_MAX_NAME + 8
};

/* Beside the attributes. */
static const struct port_name {
    const char *name;
    int port;
    motes_rule_type type;
    uint32_t blocks;
} port_names[] = {{"time", MOTES_PORT_TIME, MOTES_FLOAT, ANY_BLOCK},
                  {"dt", MOTES_PORT_DT, MOTES_FLOAT, ANY_BLOCK},
                  {"acceleration", MOTES_PORT_ACCELERATION, MOTES_VEC3, ONLY(FORCE)},
                  {"normal", MOTES_PORT_NORMAL, MOTES_VEC3, ONLY(COLLISION)},
                  {"impact_velocity", MOTES_PORT_IMPACT_VELOCITY, MOTES_VEC3, ONLY(COLLISION)},
                  {"world_origin", MOTES_PORT_WORLD_ORIGIN, MOTES_VEC3, ANY_BLOCK},
                  {"instance_position", MOTES_PORT_INSTANCE_POSITION, MOTES_VEC3, ANY_BLOCK},
                  {"instance_rotation", MOTES_PORT_INSTANCE_ROTATION, MOTES_VEC4, ANY_BLOCK},
                  {"_seed", MOTES_C_SEED, MOTES_INT, ANY_BLOCK},
                  {"_first_key", MOTES_PORT_KEY, MOTES_INT, ANY_BLOCK},
                  {"_second_key", MOTES_PORT_KEY + 1, MOTES_INT, ANY_BLOCK}};

static const char *const keywords[] = {"if",       "else",   "for",   "while", "do",   "break",
                                       "continue", "return", "const", "true",  "false"};

/* GLSL's words for what rules lack. */
static const char *const missing[] = {"switch",      "struct",        "uniform",
                                      "out",         "inout",         "uint",
                                      "double",      "mat2",          "mat3",
                                      "mat4",        "ivec2",         "ivec3",
                                      "ivec4",       "bvec2",         "bvec3",
                                      "bvec4",       "highp",         "mediump",
                                      "lowp",        "precision",     "varying",
                                      "attribute",   "texture",       "lessThan",
                                      "greaterThan", "lessThanEqual", "greaterThanEqual",
                                      "equal",       "notEqual",      "any",
                                      "all"};

/* The words of VEX and HLSL, and ours. */
static const char *const synonyms[][2] = {{"P", "position"},
                                          {"v", "velocity"},
                                          {"Cd", "color"},
                                          {"pscale", "radius"},
                                          {"size", "radius"},
                                          {"alpha", "opacity"},
                                          {"N", "normal"},
                                          {"t", "time"},
                                          {"lerp", "mix"},
                                          {"atan2", "atan"},
                                          {"saturate", "clamp"},
                                          {"vector", "vec3"},
                                          {"float3", "vec3"},
                                          {"fmod", "mod"},
                                          {"die", "kill"},
                                          {"discard", "kill()"},
                                          {"frac", "fract"},
                                          {"random", "rand"},
                                          {"iTime", "time"},
                                          {"float2", "vec2"},
                                          {"float4", "vec4"},
                                          {"pi", "PI"},
                                          {"fit", "mix"},
                                          {"fit01", "mix"},
                                          {"curlnoise", "curl_noise"}};

static bool is_among(motes_token name, const char *const *words, size_t count) {
    while (count > 0 && !motes_token_is(name, words[count - 1])) {
        count--;
    }
    return count > 0;
}

static bool is_keyword(motes_token name) {
    motes_rule_type type;
    return is_among(name, keywords, COUNT_OF(keywords)) || motes_type_of(name, &type);
}

/* Null for a number that rules have no name for. */
static const motes_attribute_info *name_attribute(uint32_t attribute, char name[NAME_SIZE]) {
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    motes_attribute_description description;
    if (!info || !info->is_stored || !motes_attribute_describe(attribute, &description)) {
        return NULL;
    }
    memcpy(name, description.name, sizeof description.name);
    return info;
}

static const motes_attribute_info *attribute_named(motes_token name) {
    for (uint32_t attribute = 0; attribute < MOTES_CHANNEL; attribute++) {
        char spelt[NAME_SIZE];
        const char *words = motes_attributes[attribute].name;
        const motes_attribute_info *info =
            words && words[0] == name.at[0] ? name_attribute(attribute, spelt) : NULL;
        if (info && motes_token_is(name, spelt)) {
            return info;
        }
    }
    return NULL;
}

static const struct port_name *port_named(motes_token name, bool is_library) {
    for (const struct port_name *named = port_names; named < port_names + COUNT_OF(port_names);
         named++) {
        if (motes_token_is(name, named->name) && (is_library || named->name[0] != '_')) {
            return named;
        }
    }
    return NULL;
}

bool motes_is_reserved(const char *name) {
    const motes_token token = motes_token_from(name);
    const motes_attribute_info *info = attribute_named(token);
    return is_keyword(token) || port_named(token, false) || (info && info->is_cached);
}

static bool is_visible(const motes_parser *p, uint32_t variable) {
    return variable < p->frame.globals || variable >= p->frame.first_local;
}

void motes_check_new_name(motes_parser *p, motes_token name) {
    if (is_keyword(name)) {
        motes_parse_fault(p, name.at, "`%.*s` cannot be a name", MOTES_TEXT_OF(name));
    }
}

void motes_declare(motes_parser *p, motes_token name, motes_operand value, bool is_const,
                   uint32_t first) {
    for (uint32_t v = first; v < p->variable_count; v++) {
        if (motes_same_token(p->variables[v].name, name)) {
            motes_parse_fault(p, name.at, "`%.*s` is declared already", MOTES_TEXT_OF(name));
        }
    }
    motes_check_new_name(p, name);
    if (p->variable_count ==
        MOTES_MAX_VARIABLES + (p->frame.is_library ? MOTES_LIBRARY_VARIABLES : 0u)) {
        motes_parse_fault(p, name.at, "a rule has at most %d variables", MOTES_MAX_VARIABLES);
        return;
    }
    motes_variable *variable = &p->variables[p->variable_count++];
    *variable = (motes_variable){name, value.type, is_const, false, p->active, {0}};
    memcpy(variable->parts, value.parts, sizeof value.parts);
}

static motes_operand value_of_variable(motes_variable *variable, motes_token name) {
    variable->is_named = true;
    motes_operand value = {
        .type = variable->type, .start = name, .why_fixed = "is const", .owners = variable->owners};
    for (uint32_t part = 0; part < motes_width_of(value.type); part++) {
        value.parts[part] = variable->parts[part];
        value.cells[part] = variable->is_const ? NULL : &variable->parts[part];
    }
    return value;
}

int motes_parameter_named(motes_parser *p, motes_token name) {
    for (uint32_t n = 0; !p->frame.is_library && n < p->scope->parameter_count; n++) {
        if (motes_token_is(name, p->scope->parameters[n]->name)) {
            p->scope->uses[n] = true;
            return (int)n;
        }
    }
    return -1;
}

motes_operand motes_value_of_parameter(motes_parser *p, int place, motes_token name) {
    motes_operand value = {
        .type =
            p->scope->parameters[place]->type == MOTES_PARAMETER_FLOAT ? MOTES_FLOAT : MOTES_VEC3,
        .start = name,
        .why_fixed = "is a parameter, which all the particles share; each has its own channels"};
    for (uint32_t part = 0; part < motes_width_of(value.type); part++) {
        value.parts[part] =
            motes_graph_input(&p->graph, MOTES_PORT_PARAMETER + 3 * (uint32_t)place + part);
    }
    return value;
}

/* Null if the block may write the port. */
static const char *why_fixed(motes_rule_block block, int port, bool is_writable) {
    if (port >= MOTES_PORT_ACCELERATION) {
        return NULL;
    }
    const bool is_drawn =
        port == MOTES_C_RADIUS || (port >= MOTES_C_COLOR && port <= MOTES_C_OPACITY);
    return !is_writable                ? "can only be read"
           : block == MOTES_RULE_FORCE ? "cannot be changed by a `force` rule, which writes only "
                                         "`acceleration`; use a `step` rule"
           : block == MOTES_RULE_DRAW && !is_drawn ? "cannot be changed by a `draw` rule, which "
                                                     "writes only `color`, `opacity` and `radius`"
                                                   : NULL;
}

static motes_operand value_of_ports(motes_parser *p, motes_token name, motes_rule_type type,
                                    const int *ports, bool is_writable) {
    motes_operand value = {.type = type,
                           .start = name,
                           .why_fixed = why_fixed(p->block, ports[0], is_writable),
                           .owners = MOTES_TERM_TRUE};
    for (uint32_t part = 0; part < motes_width_of(type); part++) {
        const int port = ports[part];
        if (!p->is_port_named[port] && port < MOTES_PORT_ACCELERATION) {
            p->ports[port] = motes_graph_input(&p->graph, (uint32_t)port);
            p->is_port_named[port] = true;
        }
        value.parts[part] = p->ports[port];
        value.cells[part] = value.why_fixed ? NULL : &p->ports[port];
    }
    return value;
}

static motes_operand value_from_port(motes_parser *p, motes_token name, motes_rule_type type,
                                     int port, bool is_writable) {
    return value_of_ports(p, name, type, (int[4]){port, port + 1, port + 2, port + 3}, is_writable);
}

static int channel_named(const motes_rule_scope *scope, motes_token name, const char *ending) {
    char whole[NAME_SIZE];
    (void)snprintf(whole, sizeof whole, "%.*s%s", MOTES_TEXT_OF(name), ending);
    for (uint32_t channel = 0; channel < scope->channel_count; channel++) {
        if (strcmp(scope->channels[channel], whole) == 0) {
            return MOTES_C_CHANNEL + (int)channel;
        }
    }
    return -1;
}

static bool names_channels(const motes_rule_scope *scope, motes_token name) {
    return channel_named(scope, name, "") >= 0 ||
           (channel_named(scope, name, "_x") >= 0 && channel_named(scope, name, "_y") >= 0 &&
            channel_named(scope, name, "_z") >= 0);
}

/* Channels such as home_x, home_y and home_z are together the vector `home`. */
static motes_operand value_of_channels(motes_parser *p, motes_token name) {
    const int single = channel_named(p->scope, name, "");
    if (single >= 0) {
        return value_from_port(p, name, MOTES_FLOAT, single, true);
    }
    const int parts[4] = {channel_named(p->scope, name, "_x"), channel_named(p->scope, name, "_y"),
                          channel_named(p->scope, name, "_z")};
    if (parts[0] >= 0 && parts[1] >= 0 && parts[2] >= 0) {
        return value_of_ports(p, name, MOTES_VEC3, parts, true);
    }
    return motes_token_is(name, "PI")
               ? motes_scalar(MOTES_FLOAT, motes_graph_float(&p->graph, 4 * MOTES_QUARTER_PI), name)
               : motes_refuse_name(p, name, false);
}

/* A variable may hide an attribute, as in GLSL. But one that is then left alone, or that hides the
 * only result of a `force` rule, was meant to be the attribute. */
void motes_end_scope(motes_parser *p, uint32_t first) {
    for (uint32_t v = first; !p->frame.function && v < p->variable_count; v++) {
        const motes_token name = p->variables[v].name;
        if (p->block == MOTES_RULE_FORCE
                ? motes_token_is(name, "acceleration")
                : !p->variables[v].is_named &&
                      (attribute_named(name) || names_channels(p->scope, name))) {
            motes_parse_fault(p, name.at,
                              "this makes a new variable, and leaves the particle's `%.*s` as it "
                              "is; to change that, leave out the type",
                              MOTES_TEXT_OF(name));
        }
    }
    p->variable_count = first;
}

motes_operand motes_value_named(motes_parser *p, motes_token name) {
    for (uint32_t v = p->variable_count; v-- > 0;) {
        if (is_visible(p, v) && motes_same_token(p->variables[v].name, name)) {
            return value_of_variable(&p->variables[v], name);
        }
    }
    const int place = motes_parameter_named(p, name);
    const struct port_name *named = port_named(name, p->frame.is_library);
    if ((place >= 0 || named) && !p->frame.is_library && names_channels(p->scope, name)) {
        return motes_parse_fault(p, name.at, "`%.*s` is both %s and a channel; rename the channel",
                                 MOTES_TEXT_OF(name), named ? "a word of rules" : "a parameter");
    }
    if (place >= 0) {
        const uint32_t type = p->scope->parameters[place]->type;
        return type <= MOTES_PARAMETER_VEC3
                   ? motes_value_of_parameter(p, place, name)
                   : motes_parse_fault(p, name.at, "`%.*s` must be called, as in `%.*s(%s)`",
                                       MOTES_TEXT_OF(name), MOTES_TEXT_OF(name),
                                       type == MOTES_PARAMETER_GRID ? "position" : "age / life");
    }
    if (named) {
        return named->blocks >> p->block & 1
                   ? value_from_port(p, name, named->type, named->port, false)
                   : motes_parse_fault(p, name.at, "only a `%s` rule has `%s`",
                                       named->blocks == ONLY(FORCE) ? "force" : "collision",
                                       named->name);
    }
    const motes_attribute_info *info = attribute_named(name);
    if (info) {
        return value_from_port(
            p, name, info->type == MOTES_VALUE_FLOAT ? motes_floats(info->words) : MOTES_INT,
            (int)info->component, info->access & MOTES_WRITABLE);
    }
    return value_of_channels(p, name);
}

typedef struct suggestion {
    char typed[NAME_SIZE], nearest[NAME_SIZE];
    size_t edits;
} suggestion;

static void consider(suggestion *s, motes_token valid) {
    char text[NAME_SIZE];
    (void)snprintf(text, sizeof text, "%.*s", MOTES_TEXT_OF(valid));
    const size_t edits = motes_edits_between(s->typed, text);
    if (edits < s->edits && text[0] != '_') {
        s->edits = edits;
        memcpy(s->nearest, text, sizeof text);
    }
}

static void consider_words(suggestion *s, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        consider(s, motes_token_from(words[i]));
    }
}

static void consider_values(suggestion *s, const motes_parser *p) {
    for (uint32_t v = p->variable_count; v-- > 0;) {
        if (is_visible(p, v)) {
            consider(s, p->variables[v].name);
        }
    }
    consider_words(s, p->scope->channels, p->scope->channel_count);
    for (uint32_t attribute = 0; attribute < MOTES_CHANNEL; attribute++) {
        char name[NAME_SIZE];
        if (name_attribute(attribute, name)) {
            consider(s, motes_token_from(name));
        }
    }
    for (size_t i = 0; i < COUNT_OF(port_names); i++) {
        consider_words(s, &port_names[i].name, 1);
    }
    consider(s, motes_token_from("PI"));
}

static void consider_functions(suggestion *s, const motes_parser *p) {
    for (uint32_t f = 0; f < p->frame.functions; f++) {
        consider(s, p->functions[f].name);
    }
    for (const motes_library_function *function = motes_library; function->name; function++) {
        consider_words(s, &function->name, 1);
    }
    consider(s, motes_token_from("kill"));
}

/* Whether the name is exactly that of a function, or else of a value. */
static bool is_named(const motes_parser *p, motes_token name, bool as_function) {
    suggestion s = {.edits = 1};
    (void)snprintf(s.typed, sizeof s.typed, "%.*s", MOTES_TEXT_OF(name));
    (as_function ? consider_functions : consider_values)(&s, p);
    return strcmp(s.typed, s.nearest) == 0;
}

motes_operand motes_refuse_name(motes_parser *p, motes_token name, bool is_called) {
    if (is_among(name, missing, COUNT_OF(missing))) {
        return motes_parse_fault(p, name.at, "rules do not have GLSL's `%.*s`",
                                 MOTES_TEXT_OF(name));
    }
    if (is_keyword(name)) {
        return motes_parse_fault(p, name.at, "`%.*s` cannot stand here", MOTES_TEXT_OF(name));
    }
    if (is_named(p, name, !is_called) || (is_called && motes_parameter_named(p, name) >= 0)) {
        return is_called ? motes_parse_fault(p, name.at, "`%.*s` is a value, and not a function",
                                             MOTES_TEXT_OF(name))
                         : motes_parse_fault(p, name.at, "`%.*s` is a function; write `%.*s(...)`",
                                             MOTES_TEXT_OF(name), MOTES_TEXT_OF(name));
    }
    suggestion s = {.edits = (size_t)name.length / 2 + 1 + (name.length == 3)};
    (void)snprintf(s.typed, sizeof s.typed, "%.*s", MOTES_TEXT_OF(name));
    for (uint32_t n = 0; n < p->scope->parameter_count; n++) {
        if ((p->scope->parameters[n]->type > MOTES_PARAMETER_VEC3) == is_called) {
            consider(&s, motes_token_from(p->scope->parameters[n]->name));
        }
    }
    (is_called ? consider_functions : consider_values)(&s, p);
    consider_words(&s, motes_type_names, COUNT_OF(motes_type_names));
    /* A keyword is offered only for one slip, and not in a short name: "foo" is not "for". */
    if (is_called || name.length > 3) {
        s.edits = motes_fewer(s.edits, 2);
        consider_words(&s, keywords, COUNT_OF(keywords));
    }
    const char *nearest = s.nearest;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        nearest = motes_token_is(name, synonyms[i][0]) ? synonyms[i][1] : nearest;
    }
    const char *const kind = is_called ? "function" : "name";
    if (nearest[0]) {
        return motes_parse_fault(p, name.at, "unknown %s '%s'; did you mean '%s'?", kind, s.typed,
                                 nearest);
    }
    return motes_parse_fault(p, name.at, "unknown %s '%s'%s", kind, s.typed,
                             is_called ? "; a rule's own must be defined above its use"
                                       : "; declare it with a type, or add a channel or a "
                                         "parameter of that name");
}
