#include "io/util/json.h"
#include "io/util/input.h"
#include "io/util/text.h"

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

/* Takes over `value`. json-c copies a string's bytes as they are, be they UTF-8 or not, and leaves
 * some of the characters that steer a terminal. */
static void print(FILE *to, json_object *value) {
    const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    for (size_t length; text && *text; text += length ? length : 1) {
        length = motes_utf8_length(text);
        const unsigned control = motes_control_code(text);
        if (length == 0 || control != 0) {
            (void)fprintf(to, "\\u%04x", length == 0 ? 0xFFFD : control);
        } else {
            (void)fwrite(text, 1, length, to);
        }
    }
    json_object_put(value);
}

void motes_json_string(FILE *to, const char *text) {
    print(to, json_object_new_string(text));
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

static json_object *scalar_of(const motes_node *node) {
    const char *text = node->text;
    if (text[0] != '\0' && motes_node_is_null(node)) {
        return NULL;
    }
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        return json_object_new_boolean(text[0] == 't');
    }
    return is_json_number(text) ? json_object_new_double_s(strtod(text, NULL), text)
                                : json_object_new_string(text);
}

static json_object *value_of(const motes_node *node) {
    if (node->kind == MOTES_NODE_SCALAR) {
        return scalar_of(node);
    }
    const bool is_map = node->kind == MOTES_NODE_MAP;
    json_object *value = is_map ? json_object_new_object() : json_object_new_array();
    for (const motes_node *child = node->first; value && child; child = child->next) {
        json_object *part = value_of(child);
        if ((is_map ? json_object_object_add(value, child->key, part)
                    : json_object_array_add(value, part)) != 0) {
            json_object_put(part);
        }
    }
    return value;
}

void motes_json_node(FILE *to, const motes_node *node) {
    print(to, value_of(node));
}
