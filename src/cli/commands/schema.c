/* Draft 7, which is the one that editors know. */
#include "cli/commands/schema.h"
#include "base/quat.h"
#include "cli/commands/commands.h"
#include "cli/util/options.h"
#include "io/scene/scene.h"
#include "io/util/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* YAML readers differ on whether 1_000 and 1e6 are numbers, so a number may arrive as a string. */
#define DIGITS "[0-9](_?[0-9])*"
#define MANTISSA "(" DIGITS "([.](" DIGITS ")?)?|[.]" DIGITS ")"
#define DECIMAL MANTISSA "([eE][-+]?[0-9]+)?"
#define BASED "0b[01](_?[01])*|0o[0-7](_?[0-7])*|0x[0-9a-fA-F](_?[0-9a-fA-F])*"
#define REAL "[-+]?(" DECIMAL "|" BASED ")"
#define WHOLE "(" DIGITS "([.]0*)?|" MANTISSA "[eE][+]?[0-9]+|" BASED ")"
#define ENDLESS "[+]?([.]?[Ii][Nn][Ff]|[Ii][Nn][Ff][Ii][Nn][Ii][Tt][Yy])"
#define LARGEST "1.7976931348623157e308"
#define SPELT(type, pattern)                                                                       \
    "\"type\": [\"" type "\", \"string\"], \"pattern\": \"^(" pattern ")$\""
#define NOTHING "{\"type\": \"null\"}"
#define OPTIONAL_BLEND "{\"anyOf\": [" REF("blend") ", " NOTHING "]}"
#define REF(name) "{\"$ref\": \"#/definitions/" name "\"}"
#define LIST_OF(item) "\"type\": \"array\", \"items\": " item
#define THREE(item) LIST_OF(item) ", \"minItems\": 3, \"maxItems\": 3"
#define ONE_OR(one, other) "\"anyOf\": [" one ", {" other "}]"
#define ONLY "\"type\": \"object\", \"additionalProperties\": false"
#define RANGE(end)                                                                                 \
    ONE_OR(end, ONLY ", \"required\": [\"min\", \"max\"], \"properties\": {\"min\": " end          \
                     ", \"max\": " end "}")
#define CURVE(value)                                                                               \
    "\"maxItems\": 8, " LIST_OF(                                                                   \
        "{" LIST_OF("[" REF("number") ", " value "]") ", \"minItems\": 2, \"maxItems\": 2}")
#define MAP_OF(forms)                                                                              \
    "\"type\": \"object\", \"additionalProperties\": {\"anyOf\": [" forms ", " NOTHING "]}"
#define ANY_VALUE "{\"anyOf\": [" REF("number") ", " REF("vector") ", " REF("color") "]}"
_Static_assert(MOTES_MAX_CURVE_KEYS == 8, "CURVE spells this limit out");

/* A key of kind NODE finds its own here by what it `takes`, with underscores for spaces. */
static const struct {
    const char *name, *schema;
} definitions[] = {
    {"flag", "\"type\": [\"boolean\", \"string\"], "
             "\"pattern\": \"^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|"
             "[Oo][Nn]|[Oo][Ff][Ff])$\""},
    {"name", "\"type\": [\"string\", \"number\", \"boolean\"], \"minLength\": 1"},
    {"names", ONE_OR(REF("name"), LIST_OF(REF("name")))},
    {"path", "\"type\": \"string\", \"minLength\": 1"},
    {"integer", SPELT("integer", "[-+]?" WHOLE)},
    {"count", SPELT("integer", "[+]?" WHOLE) ", \"minimum\": 0"},
    {"counts", THREE(REF("count"))},
    {"number", SPELT("number", REAL) ", \"minimum\": -" LARGEST ", \"maximum\": " LARGEST},
    {"endless_number", SPELT("number", REAL "|" ENDLESS) ", \"minimum\": -" LARGEST},
    {"budget", ONE_OR(REF("number"), "\"enum\": [\"auto\"]")},
    {"rate", SPELT("number", "[+]?(" BASED "|" DECIMAL "( */ *" DECIMAL
                             ")?)") ", \"minimum\": 0, \"maximum\": 4294967295"},
    {"vector", THREE(REF("number"))},
    {"factors", ONE_OR(REF("number"), THREE(REF("number")))},
    {"color", ONE_OR("{\"type\": \"string\", \"pattern\": \"^#[0-9a-fA-F]{6}$\"}",
                     THREE("{\"allOf\": [" REF("number") "], \"minimum\": 0}"))},
    {"range", RANGE(REF("number"))},
    {"endless_range", RANGE(REF("endless_number"))},
    {"vector_range", RANGE(REF("vector"))},
    {"color_range", RANGE(REF("color"))},
    {"curve", CURVE(REF("number"))},
    {"color_curve", CURVE(REF("color"))},
    {"list_of_vectors", LIST_OF(REF("vector"))},
    {"list_of_rows", LIST_OF("{" LIST_OF(REF("number")) "}")},
    {"map_of_ranges_or_vectors", MAP_OF(REF("range") ", {" THREE(REF("range")) "}")},
    {"map_of_values_or_ranges",
     MAP_OF(REF("range") ", " REF("vector_range") ", " REF("color_range"))},
    {"list_of_pairs", "\"minItems\": 1, " CURVE(ANY_VALUE)},
    {"rule", "\"type\": \"string\""},
};

static const char *definition_of(const motes_scene_key *key) {
    static const char *const names[MOTES_KIND_NODE] = {[MOTES_KIND_FLAG] = "flag",
                                                       [MOTES_KIND_TEXT] = "name",
                                                       [MOTES_KIND_INT32] = "integer",
                                                       [MOTES_KIND_UINT32] = "count",
                                                       [MOTES_KIND_UINT64] = "count",
                                                       [MOTES_KIND_COUNTS] = "counts",
                                                       [MOTES_KIND_FLOAT] = "number",
                                                       [MOTES_KIND_DOUBLE] = "number",
                                                       [MOTES_KIND_DOUBLES] = "vector",
                                                       [MOTES_KIND_MILLISECONDS] = "number",
                                                       [MOTES_KIND_BUDGET] = "budget",
                                                       [MOTES_KIND_RATIO] = "rate",
                                                       [MOTES_KIND_VEC3] = "vector",
                                                       [MOTES_KIND_FACTORS] = "factors",
                                                       [MOTES_KIND_WIDE_FACTORS] = "factors",
                                                       [MOTES_KIND_COLOR] = "color",
                                                       [MOTES_KIND_ROTATION] = "vector",
                                                       [MOTES_KIND_RANGE] = "range",
                                                       [MOTES_KIND_VEC3_RANGE] = "vector_range",
                                                       [MOTES_KIND_COLOR_RANGE] = "color_range",
                                                       [MOTES_KIND_CURVE] = "curve",
                                                       [MOTES_KIND_COLOR_CURVE] = "color_curve"};
    return key->kind == MOTES_KIND_NODE ? key->takes : names[key->kind];
}

static void new_line(FILE *to, const char *after, int depth) {
    (void)fprintf(to, "%s\n%*s", after, 2 * depth, "");
}

static void print_enum(FILE *to, const char *const *choices) {
    (void)fputs("{\"enum\": [", to);
    for (; *choices; choices++) {
        (void)fprintf(to, "\"%s\"%s", *choices, choices[1] ? ", " : "]}");
    }
}

static void print_value(FILE *to, const motes_scene_key *key) {
    if (key->kind == MOTES_KIND_CHOICE) {
        print_enum(to, key->choices);
        return;
    }
    if (key->kind == MOTES_KIND_CHOICES) {
        print_enum(to, key->choices);
        (void)fputs(", {" LIST_OF(""), to);
        print_enum(to, key->choices);
        (void)fputc('}', to);
        return;
    }
    const bool is_limited = key->min != key->max;
    (void)fprintf(to, "%s{\"$ref\": \"#/definitions/%s", is_limited ? "{\"allOf\": [" : "",
                  key->endless ? "endless_" : "");
    for (const char *at = definition_of(key); *at; at++) {
        (void)fputc(*at == ' ' ? '_' : *at, to);
    }
    (void)fputs("\"}", to);
    if (is_limited) {
        (void)fprintf(to, "], \"minimum\": %.10g, \"maximum\": %.10g}", key->min, key->max);
    }
}

static void print_keyframes(FILE *to, const motes_scene_key *key) {
    (void)fputs("{" ONLY ", \"required\": [\"keys\"], \"properties\": {\"blend\": " OPTIONAL_BLEND,
                to);
    (void)fputs(", \"keys\": {\"minItems\": 1, " LIST_OF("{\"minItems\": 2, \"maxItems\": 3, "),
                to);
    (void)fputs(LIST_OF("[" REF("number") ", "), to);
    print_value(to, key);
    (void)fputs(", " OPTIONAL_BLEND "]}}}}", to);
}

/* The manual's links lead nowhere from an editor, so only their words are kept. */
static void print_description(FILE *to, const motes_scene_key *key) {
    char text[512];
    const bool has_fallback = key->fallback && !key->required;
    (void)snprintf(text, sizeof text, has_fallback ? "%s Default: %s." : "%s", key->doc,
                   key->fallback);
    for (char *middle; (middle = strstr(text, "](")) != NULL && strchr(middle, ')');) {
        const char *rest = strchr(middle, ')') + 1;
        char *start = middle;
        while (start > text && *start != '[') {
            start--;
        }
        memmove(middle, rest, strlen(rest) + 1);
        memmove(start, start + 1, strlen(start));
    }
    (void)fputs("\"description\": ", to);
    motes_json_string(to, text);
}

/* For the kinds that an editor can usefully fill in. */
static void print_default(FILE *to, const motes_scene_key *key, const void *value) {
    const uint32_t *word = value;
    const float *real = value;
    if (key->kind == MOTES_KIND_FLAG) {
        (void)fprintf(to, ", \"default\": %s", *word ? "true" : "false");
    } else if (key->kind == MOTES_KIND_CHOICE) {
        (void)fprintf(to, ", \"default\": \"%s\"", key->choices[*word]);
    } else if (key->kind == MOTES_KIND_BUDGET && *(const double *)value == MOTES_BUDGET_AUTO) {
        (void)fputs(", \"default\": \"auto\"", to);
    } else if (key->kind == MOTES_KIND_UINT32) {
        (void)fprintf(to, ", \"default\": %u", (unsigned)*word);
    } else if (key->kind == MOTES_KIND_FLOAT && isfinite(*real)) {
        (void)fprintf(to, ", \"default\": %g", *real * (key->degrees ? 180 / MOTES_PI : 1));
    } else if (key->kind == MOTES_KIND_VEC3 && !key->degrees) {
        (void)fprintf(to, ", \"default\": [%g, %g, %g]", real[0], real[1], real[2]);
    }
}

static motes_status print_section(FILE *to, const motes_section *section, const char *defaults,
                                  int depth);

/* Each is a value, which may have keyframes, or else a map with the keys of the section. */
static motes_status print_parameters(FILE *to, const motes_section *section, int depth) {
    static const motes_kind kinds[] = {MOTES_KIND_FLOAT, MOTES_KIND_VEC3, MOTES_KIND_COLOR};
    (void)fputs(
        ", \"type\": [\"object\", \"null\"], \"additionalProperties\": {\"anyOf\": [" NOTHING
        ", " ANY_VALUE ", ",
        to);
    for (size_t i = 0; i < MOTES_COUNT_OF(kinds); i++) {
        print_keyframes(to, &(motes_scene_key){.kind = kinds[i]});
        (void)fputs(", ", to);
    }
    (void)fputs("{\"type\": \"object\", ", to);
    MOTES_TRY(print_section(to, section, NULL, depth));
    (void)fputs("}]}}", to);
    return MOTES_OK;
}

static motes_status print_key(FILE *to, const motes_scene_key *key, const char *defaults,
                              int depth) {
    (void)fputc('{', to);
    print_description(to, key);
    if (key->section && key->kind == MOTES_KIND_NODE) {
        return print_parameters(to, key->section, depth);
    }
    if (key->section) {
        const bool is_list = key->kind == MOTES_KIND_LIST;
        if (key->choices) {
            (void)fputs(", \"anyOf\": [{\"type\": [\"object\", \"null\"]}, ", to);
            print_enum(to, key->choices);
            (void)fputc(']', to);
        }
        (void)fprintf(to, ", \"type\": [\"%s\"%s%s], %s", is_list ? "array" : "object",
                      key->choices ? ", \"string\"" : "", key->required ? "" : ", \"null\"",
                      is_list ? "\"items\": {\"type\": \"object\", " : "");
        MOTES_TRY(print_section(to, key->section, defaults, depth));
        (void)fputs(is_list ? "}}" : "}", to);
        return MOTES_OK;
    }
    if (!key->required && !key->fallback) {
        print_default(to, key, defaults + key->offset);
    }
    (void)fputs(", \"anyOf\": [", to);
    print_value(to, key);
    if (key->animated) {
        (void)fputs(", ", to);
        print_keyframes(to, key);
    }
    (void)fputs(key->required ? "]}" : ", " NOTHING "]}", to);
    return MOTES_OK;
}

static bool has_key(const motes_section *section, const char *name, uint32_t type) {
    const motes_scene_key *key = section->keys;
    while (key->name && (strcmp(key->name, name) != 0 || (key->types && !(key->types & type)))) {
        key++;
    }
    return key->name != NULL;
}

/* The keys of other types may be null. As a pattern, they are not among an editor's suggestions. */
static void print_other_keys(FILE *to, const motes_section *section, uint32_t type) {
    bool found = false;
    for (const motes_scene_key *key = section->keys; key->name; key++) {
        if (!has_key(section, key->name, type)) {
            (void)fprintf(to, "%s%s", found ? "|" : ", \"patternProperties\": {\"^(", key->name);
            found = true;
        }
    }
    (void)fputs(found ? ")$\": " NOTHING "}" : "", to);
}

/* Describes the keys that are for `type`, a MOTES_TYPE_BIT, or with 0 those that are for all. */
static motes_status print_keys(FILE *to, const motes_section *section, uint32_t type,
                               const char *defaults, int depth) {
    const char *comma = "";
    (void)fputs("\"required\": [", to);
    for (const motes_scene_key *key = section->keys; key->name; key++) {
        if (key->required && (type ? key->types & type : !key->types)) {
            (void)fprintf(to, "%s\"%s\"", comma, key->name);
            comma = ", ";
        }
    }
    comma = "";
    (void)fputs("], \"properties\": {", to);
    for (const motes_scene_key *key = section->keys; key->name; key++) {
        if (key->types && !(key->types & type)) {
            continue;
        }
        new_line(to, comma, depth + 1);
        comma = ",";
        (void)fprintf(to, "\"%s\": ", key->name);
        if (type && !key->types) {
            (void)fputs("true", to); /* described once, for all types */
        } else {
            MOTES_TRY(print_key(to, key, defaults, depth + 1));
        }
    }
    new_line(to, "", depth);
    (void)fputc('}', to);
    return MOTES_OK;
}

static motes_status print_types(FILE *to, const motes_section *section, const char *defaults,
                                int depth) {
    const motes_scene_key *first = section->keys;
    MOTES_TRY(print_keys(to, section, 0, defaults, depth));
    if (strcmp(first->name, "type") != 0) {
        (void)fputs(", \"additionalProperties\": false", to);
        return MOTES_OK;
    }
    (void)fputs(", \"allOf\": [", to);
    for (uint32_t type = 0; first->choices[type]; type++) {
        const bool is_default = type == 0 && !first->required;
        new_line(to, type ? "," : "", depth + 1);
        (void)fprintf(to,
                      "{\"if\": {%s\"properties\": {\"type\": {\"enum\": [\"%s\"%s]}}}, "
                      "\"then\": {\"additionalProperties\": false, ",
                      is_default ? "" : "\"required\": [\"type\"], ", first->choices[type],
                      is_default ? ", null" : "");
        MOTES_TRY(print_keys(to, section, MOTES_TYPE_BIT(type), defaults, depth + 1));
        print_other_keys(to, section, MOTES_TYPE_BIT(type));
        (void)fputs("}}", to);
    }
    (void)fputc(']', to);
    return MOTES_OK;
}

/* A map's keys fill its parent's struct, so they take its `defaults`. */
static motes_status print_section(FILE *to, const motes_section *section, const char *defaults,
                                  int depth) {
    if (section->size == 0) {
        return print_types(to, section, defaults, depth);
    }
    char *own = calloc(1, section->size);
    MOTES_REQUIRE_MEMORY(own, "the schema");
    if (section->init) {
        section->init(own);
    }
    const motes_status status = print_types(to, section, own, depth);
    free(own);
    return status;
}

#define GIVEN_LIST(key)                                                                            \
    "{\"required\": [\"" key "\"], \"properties\": {\"" key "\": {\"type\": \"array\"}}}"

motes_status motes_write_schema(FILE *to) {
    (void)fprintf(
        to,
        "{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
        "  \"title\": \"A scene for motes %s\",\n  \"type\": \"object\",\n"
        "  \"patternProperties\": {\"^[$]schema$\": {\"type\": [\"string\", \"null\"]}},\n  ",
        motes_version());
    (void)fputs("\"anyOf\": [" GIVEN_LIST("emitters") ", " GIVEN_LIST("effects") "],\n  ", to);
    MOTES_TRY(print_section(to, &motes_scene_section, "", 1));
    (void)fputs(",\n  \"definitions\": {\n    \"blend\": ", to);
    print_enum(to, motes_blends);
    for (size_t i = 0; i < MOTES_COUNT_OF(definitions); i++) {
        (void)fprintf(to, ",\n    \"%s\": {%s}", definitions[i].name, definitions[i].schema);
    }
    (void)fputs("\n  }\n}\n", to);
    return MOTES_OK;
}

static motes_status schema(int argc, char **argv) {
    MOTES_TRY(motes_parse_options(&motes_schema_command, argc, argv, NULL, NULL, NULL));
    return motes_write_schema(stdout);
}

const motes_command motes_schema_command = {
    "schema", "", "Print the JSON Schema of a scene, for editors",
    "It knows every key and the form of its value. 'motes check' also knows files, names and\n"
    "ranges.\n\n"
    "Example:\n"
    "  motes schema > motes.schema.json\n",
    schema};
