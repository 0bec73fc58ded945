#include "io/util/node.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

motes_status motes_node_create(motes_arena *arena, motes_node_kind kind, motes_location place,
                               motes_node **node) {
    *node = motes_arena_allocate(arena, sizeof **node);
    MOTES_REQUIRE_MEMORY(*node, place.source);
    **node = (motes_node){.kind = kind, .place = place, .text = ""};
    return MOTES_OK;
}

void motes_node_append(motes_node *parent, motes_node *child) {
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    child->next = NULL;
}

void motes_node_remove(motes_node *parent, const motes_node *child) {
    motes_node *before = NULL;
    for (motes_node *at = parent->first; at != child; at = at->next) {
        before = at;
    }
    *(before ? &before->next : &parent->first) = child->next;
    parent->last = child->next ? parent->last : before;
    parent->count--;
}

motes_node *motes_node_entry(const motes_node *map, const char *key) {
    motes_node *child = map && map->kind == MOTES_NODE_MAP ? map->first : NULL;
    while (child && strcmp(child->key, key) != 0) {
        child = child->next;
    }
    return child;
}

motes_node *motes_node_find(const motes_node *map, const char *key) {
    motes_node *entry = motes_node_entry(map, key);
    return entry && !motes_node_is_null(entry) ? entry : NULL;
}

const motes_node *motes_next_by_name(const motes_node *map, const motes_node *after) {
    const motes_node *next = NULL;
    for (const motes_node *entry = map ? map->first : NULL; entry; entry = entry->next) {
        if ((!after || strcmp(entry->key, after->key) > 0) &&
            (!next || strcmp(entry->key, next->key) < 0)) {
            next = entry;
        }
    }
    return next;
}

bool motes_node_is_null(const motes_node *node) {
    static const char *const words[] = {"~", "null", "Null", "NULL", "None"};
    bool found = node->text[0] == '\0';
    for (size_t i = 0; !node->is_string && i < MOTES_COUNT_OF(words); i++) {
        found = found || strcmp(node->text, words[i]) == 0;
    }
    return found && node->kind == MOTES_NODE_SCALAR;
}

void motes_explain_at(motes_location place, const char *format, ...) {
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
