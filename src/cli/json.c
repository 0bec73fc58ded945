#include "cli/json.h"
#include "io/input.h"

#include <string.h>

void motes_json_string(FILE *to, const char *text) {
    (void)fputc('"', to);
    while (*text) {
        size_t length = motes_utf8_length(text);
        if (length == 0) {
            (void)fputs("\\ufffd", to);
        } else if (*text == '"' || *text == '\\') {
            (void)fprintf(to, "\\%c", *text);
        } else if ((unsigned char)*text < ' ') {
            (void)fprintf(to, "\\u%04x", (unsigned)*text);
        } else {
            (void)fwrite(text, 1, length, to);
        }
        text += length ? length : 1;
    }
    (void)fputc('"', to);
}

/* Null if there are none. */
static const char *after_digits(const char *at) {
    const size_t count = strspn(at, "0123456789");
    return count > 0 ? at + count : NULL;
}

/* JSON has no +1, 01, .5, 5. or 1_000. Those stay strings, which a scene takes just the same. */
static bool is_json_number(const char *at) {
    at += *at == '-';
    at = *at == '0' ? at + 1 : after_digits(at);
    if (at && *at == '.') {
        at = after_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = after_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    return at && *at == '\0';
}

static void print_scalar(FILE *to, const char *text) {
    if (is_json_number(text) || !strcmp(text, "true") || !strcmp(text, "false") ||
        !strcmp(text, "null")) {
        (void)fputs(text, to);
    } else {
        motes_json_string(to, text);
    }
}

static bool holds_a_map(const motes_node *node) {
    for (const motes_node *child = node->first; child; child = child->next) {
        if (child->kind == MOTES_NODE_MAP) {
            return true;
        }
    }
    return false;
}

void motes_json_node(FILE *to, const motes_node *node, int depth) {
    if (node->kind == MOTES_NODE_SCALAR) {
        print_scalar(to, node->text);
        return;
    }
    const bool is_map = node->kind == MOTES_NODE_MAP;
    const bool is_tall = depth <= 1 || holds_a_map(node);
    (void)fputc(is_map ? '{' : '[', to);
    for (const motes_node *child = node->first; child; child = child->next) {
        if (is_tall) {
            (void)fprintf(to, "\n%*s", 2 * depth + 2, "");
        }
        if (is_map) {
            motes_json_string(to, child->key);
            (void)fputs(": ", to);
        }
        motes_json_node(to, child, depth + 1);
        if (child->next) {
            (void)fputs(is_tall ? "," : ", ", to);
        }
    }
    if (is_tall) {
        (void)fprintf(to, "\n%*s", 2 * depth, "");
    }
    (void)fputc(is_map ? '}' : ']', to);
}
