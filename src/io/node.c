#include "io/node.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

motes_status motes_node_create(motes_arena *arena, motes_node_kind kind, motes_place place,
                               motes_node **node) {
    *node = motes_arena_allocate(arena, sizeof **node);
    if (!*node) {
        return MOTES_FAIL_MEMORY(place.source);
    }
    **node = (motes_node){.kind = kind, .place = place, .text = ""};
    return MOTES_OK;
}

void motes_node_append(motes_node *parent, motes_node *child) {
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    child->next = NULL;
}

motes_node *motes_node_find(const motes_node *map, const char *key) {
    motes_node *child = map && map->kind == MOTES_NODE_MAP ? map->first : NULL;
    while (child && strcmp(child->key, key) != 0) {
        child = child->next;
    }
    return child;
}

bool motes_node_is_null(const motes_node *node) {
    return node->kind == MOTES_NODE_SCALAR &&
           (node->text[0] == '\0' || strcmp(node->text, "~") == 0 ||
            strcmp(node->text, "null") == 0);
}

void motes_explain_at(motes_place place, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (place.line > 0) {
        motes_error_set(MOTES_ERROR_FORMAT, "%s:%u: %s", place.source, (unsigned)place.line, text);
    } else {
        motes_error_set(MOTES_ERROR_FORMAT, "%s: %s", place.source, text);
    }
}
