#include "io/util/names.h"
#include "io/util/node.h"
#include "io/util/number.h"

#include <stdio.h>
#include <string.h>

enum {
    SOURCE_SIZE = 160
};

/* A name wins over an index, although only a name that is a number can clash with one. */
static motes_status find_item(const motes_node *list, const char *part, motes_location place,
                              motes_node **found) {
    motes_names names = {.typed = part};
    uint64_t index;
    bool is_index = motes_parse_count(part, &index);
    *found = NULL;
    uint64_t at = 0;
    for (motes_node *item = list->first; item; item = item->next, at++) {
        const motes_node *name = motes_node_find(item, "name");
        if (name && strcmp(name->text, part) == 0) {
            *found = item;
            return MOTES_OK;
        }
        if (is_index && at == index) {
            *found = item;
        } else if (name && !is_index) {
            motes_names_add(&names, name->text);
        }
    }
    if (*found) {
        return MOTES_OK;
    }
    const char *key = list->key ? list->key : "the list";
    if (names.nearest) {
        return MOTES_FAIL_AT(place, "%s has no item named '%s'; did you mean '%s'?", key, part,
                             names.nearest);
    }
    return MOTES_FAIL_AT(place, "%s has no item '%s': it has %u, numbered from 0", key, part,
                         (unsigned)list->count);
}

static motes_status descend(motes_arena *arena, const char *part, motes_location place,
                            motes_node **node) {
    motes_node *parent = *node;
    if (part[0] == '\0') {
        return MOTES_FAIL_AT(place, "a part of the key is empty");
    }
    if (parent->kind == MOTES_NODE_LIST) {
        return find_item(parent, part, place, node);
    }
    if (parent->kind == MOTES_NODE_SCALAR && !motes_node_is_null(parent)) {
        return MOTES_FAIL_AT(place, "'%s' cannot be set inside the single value '%.60s'", part,
                             parent->text);
    }
    /* No key begins with a digit. */
    if (parent->kind == MOTES_NODE_SCALAR && motes_parse_count(part, &(uint64_t){0})) {
        const char *key = parent->key ? parent->key : "the list";
        return MOTES_FAIL_AT(place,
                             "%s has no item '%s', because the scene does not give it; set all of "
                             "it, as in %s=[...]",
                             key, part, key);
    }
    parent->kind = MOTES_NODE_MAP;
    parent->text = "";
    *node = motes_node_entry(parent, part);
    if (!*node) {
        MOTES_TRY(motes_node_create(arena, MOTES_NODE_SCALAR, place, node));
        (*node)->key = part;
        motes_node_append(parent, *node);
    }
    return MOTES_OK;
}

motes_status motes_node_override(motes_arena *arena, motes_node *root, const char *assignment) {
    char *source = motes_arena_allocate(arena, SOURCE_SIZE);
    size_t key_length = strcspn(assignment, "=");
    char *part = motes_arena_copy(arena, assignment, key_length);
    MOTES_REQUIRE_MEMORY(source && part, "--set");
    (void)snprintf(source, SOURCE_SIZE, "--set %s", assignment);
    const motes_location place = {source, 0};
    if (assignment[key_length] != '=') {
        return MOTES_FAIL_AT(place, "write KEY=VALUE, such as emitters.0.count=1000");
    }
    motes_node *value;
    const char *text = assignment + key_length + 1;
    MOTES_TRY(motes_yaml_parse(arena, place, text, strlen(text), &value));

    motes_node *target = root;
    while (part) {
        char *rest = strchr(part, '.');
        if (rest) {
            *rest++ = '\0';
        }
        /* A map made only to lack a key would turn `contacts`, `navigation` or an `agent` on. */
        if (motes_node_is_null(target) && motes_node_is_null(value) && value->text[0] != '\0') {
            return MOTES_OK;
        }
        MOTES_TRY(descend(arena, part, place, &target));
        part = rest;
    }
    value->key = target->key;
    value->next = target->next;
    *target = *value;
    return MOTES_OK;
}
