/* Puts NumPy arrays into a scene's tree, past the limits that guard the parsing of text. */
#include "glue.h"

#include "io/scene/scene.h"

#include <string.h>

typedef struct array_list {
    const motes_python_array *items;
    size_t count;
    bool is_dict;
} array_list;

/* Makes `node` the next part of an array, and moves `numbers` past it. */
static motes_status fill(motes_arena *arena, motes_node *node, const size_t *shape, size_t axes,
                         char **numbers) {
    if (axes == 0) {
        char *end = *numbers + strcspn(*numbers, " ");
        node->text = *numbers;
        *numbers = *end ? end + 1 : end;
        *end = '\0';
        return MOTES_OK;
    }
    node->kind = MOTES_NODE_LIST;
    node->text = "";
    for (size_t i = 0; i < shape[0]; i++) {
        motes_node *item;
        MOTES_TRY(motes_node_create(arena, MOTES_NODE_SCALAR, node->place, &item));
        motes_node_append(node, item);
        MOTES_TRY(fill(arena, item, shape + 1, axes - 1, numbers));
    }
    return MOTES_OK;
}

static motes_status insert_arrays(motes_arena *arena, motes_node *node, const void *user) {
    const array_list *arrays = user;
    if (arrays->is_dict) {
        node->written.file = NULL; /* so that no message quotes it */
    }
    for (size_t i = 0; node->kind == MOTES_NODE_SCALAR && i < arrays->count; i++) {
        const motes_python_array *array = &arrays->items[i];
        if (strcmp(node->text, array->word) == 0) {
            char *numbers = motes_arena_copy(arena, array->numbers, strlen(array->numbers));
            return numbers ? fill(arena, node, array->shape, array->axes, &numbers)
                           : MOTES_FAIL_MEMORY("an array");
        }
    }
    for (motes_node *child = node->first; child; child = child->next) {
        MOTES_TRY(insert_arrays(arena, child, arrays));
    }
    return MOTES_OK;
}

motes_status motes_python_parse(const char *path, const void *bytes, size_t size,
                                const char *const *overrides, size_t override_count,
                                const motes_python_array *arrays, size_t array_count, int is_dict,
                                motes_scene **scene) {
    const array_list list = {arrays, array_count, is_dict != 0};
    const motes_tree_editor editor = {insert_arrays, &list};
    return motes_scene_parse_edited(path, bytes, size, overrides, override_count,
                                    array_count || is_dict ? &editor : NULL, scene);
}
