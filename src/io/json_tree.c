#include "io/json_tree.h"

#include "io/input.h"
#include "io/number.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    motes_arena *arena;
    const char *at;
    motes_place place;
    uint32_t values;
} parser;

static char peek(parser *p) {
    for (; *p->at == ' ' || *p->at == '\t' || *p->at == '\n' || *p->at == '\r'; p->at++) {
        p->place.line += *p->at == '\n';
    }
    return *p->at;
}

static bool take(parser *p, char wanted) {
    bool found = peek(p) == wanted;
    p->at += found;
    return found;
}

static motes_status expected(const parser *p, const char *what) {
    if (*p->at == '\0') {
        return MOTES_FAIL_AT(p->place, "the JSON is cut short, where %s should follow", what);
    }
    int length = 0;
    while (length < 24 && (unsigned char)p->at[length] >= ' ') {
        length++;
    }
    return MOTES_FAIL_AT(p->place, "this is not JSON: expected %s at '%.*s'", what, length, p->at);
}

/* The value of a \uXXXX at `at`, or 0. */
static uint32_t code_unit(const char *at) {
    char digits[5] = "";
    for (size_t i = 0; at[0] == '\\' && at[1] == 'u' && i < 4 && at[2 + i]; i++) {
        digits[i] = at[2 + i];
    }
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

/* Moves both past one character. What is not an escape stands for itself. */
static void unescape(const char **from, char **to) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *at = *from, *letter = at[0] == '\\' ? strchr(letters, at[1]) : NULL;
    uint32_t code = code_unit(at);
    if (code == 0) {
        *(*to)++ = *(letter ? meanings + (letter - letters) : at);
        *from += letter ? 2 : 1;
        return;
    }
    *from += 6;
    if (code >> 10 == 0x36 && code_unit(*from) >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit(*from) & 0x3FF));
        *from += 6;
    }
    *to += motes_encode_utf8(code >> 11 == 0x1B ? 0xFFFD : code, *to);
}

static motes_status parse_string(parser *p, const char **text) {
    const char *from = ++p->at;
    for (; *p->at != '"'; p->at++) {
        p->at += p->at[0] == '\\' && p->at[1] != '\0';
        if (*p->at == '\0') {
            return expected(p, "the end of a string");
        }
        p->place.line += *p->at == '\n';
    }
    char *to = motes_arena_allocate(p->arena, (size_t)(p->at - from) + 1);
    if (!to) {
        return MOTES_FAIL_MEMORY(p->place.source);
    }
    *text = to;
    while (from < p->at) {
        unescape(&from, &to);
    }
    p->at++;
    return MOTES_OK;
}

static bool is_word(const char *text) {
    /* Old releases of Google Benchmark leave the last two to the C library. */
    static const char *const words[] = {"true", "false", "null", "NaN", "Infinity", "nan", "inf"};
    for (size_t i = 0; i < MOTES_COUNT_OF(words); i++) {
        if (strcmp(text + (*text == '-'), words[i]) == 0) {
            return true;
        }
    }
    return false;
}

static motes_status parse_bare(parser *p, const char **text) {
    const size_t length = strcspn(p->at, ",]} \t\r\n");
    *text = motes_arena_copy(p->arena, p->at, length);
    if (!*text) {
        return MOTES_FAIL_MEMORY(p->place.source);
    }
    double number;
    if (!motes_parse_real(*text, &number) && !is_word(*text)) {
        return expected(p, "a value");
    }
    p->at += length;
    return MOTES_OK;
}

static motes_status parse_key(parser *p, const char **key) {
    MOTES_TRY(peek(p) == '"' ? parse_string(p, key) : expected(p, "a key in quotes"));
    return take(p, ':') ? MOTES_OK : expected(p, "':'");
}

static motes_status too_many_values(motes_place place) {
    return MOTES_FAIL_AT(place, "the JSON is over the limit of %d values", MOTES_MAX_JSON_VALUES);
}

/* A value follows each comma, so most files with too many are refused before a tree is built. */
static motes_status check_commas(const char *at, motes_place place) {
    bool quoted = false;
    for (uint32_t commas = 0; *at; at++) {
        if (quoted && at[0] == '\\' && at[1] != '\0') {
            at++;
        } else if (*at == '"') {
            quoted = !quoted;
        } else if (*at == ',' && !quoted && ++commas > MOTES_MAX_JSON_VALUES) {
            return too_many_values(place);
        }
        place.line += *at == '\n';
    }
    return MOTES_OK;
}

static motes_status parse_child(parser *p, motes_node *parent, int depth);

static motes_status parse_children(parser *p, motes_node *parent, int depth) {
    const bool is_map = parent->kind == MOTES_NODE_MAP;
    const char closer = is_map ? '}' : ']';
    if (depth > MOTES_MAX_DEPTH) {
        return MOTES_FAIL_AT(p->place, "the JSON is nested more than %d deep", MOTES_MAX_DEPTH);
    }
    if (take(p, closer)) {
        return MOTES_OK;
    }
    do {
        MOTES_TRY(parse_child(p, parent, depth));
    } while (take(p, ','));
    return take(p, closer) ? MOTES_OK : expected(p, is_map ? "',' or '}'" : "',' or ']'");
}

static motes_status parse_child(parser *p, motes_node *parent, int depth) {
    const char *key = NULL;
    if (parent->kind == MOTES_NODE_MAP) {
        MOTES_TRY(parse_key(p, &key));
    }
    if (++p->values > MOTES_MAX_JSON_VALUES) {
        return too_many_values(p->place);
    }
    const motes_node_kind kind = take(p, '{')   ? MOTES_NODE_MAP
                                 : take(p, '[') ? MOTES_NODE_LIST
                                                : MOTES_NODE_SCALAR;
    motes_node *node;
    MOTES_TRY(motes_node_create(p->arena, kind, p->place, &node));
    node->key = key;
    motes_node_append(parent, node);
    if (kind != MOTES_NODE_SCALAR) {
        return parse_children(p, node, depth + 1);
    }
    return *p->at == '"' ? parse_string(p, &node->text) : parse_bare(p, &node->text);
}

motes_status motes_json_parse(motes_arena *arena, const char *source, const char *text,
                              motes_node **documents) {
    parser p = {arena, text, {source, 1}, 0};
    MOTES_TRY(check_commas(text, p.place));
    MOTES_TRY(motes_node_create(arena, MOTES_NODE_LIST, p.place, documents));
    while (peek(&p) != '\0') {
        MOTES_TRY(*p.at == '{' ? parse_child(&p, *documents, 0) : expected(&p, "'{'"));
    }
    return MOTES_OK;
}
