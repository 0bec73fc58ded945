#include "io/scene/scene.h"

#include <stdlib.h>
#include <string.h>

void motes_scene_destroy(motes_scene *scene) {
    if (scene) {
        for (size_t i = 0; i < scene->effects.count; i++) {
            motes_scene_destroy(((motes_scene_effect *)scene->effects.items)[i].scene);
        }
        motes_arena_release(&scene->arena);
        free(scene);
    }
}

int32_t motes_scene_start_frame(const motes_scene *scene) {
    return scene ? scene->start_frame : 0;
}

motes_draw_mode motes_scene_draw_mode(const motes_scene *scene) {
    return scene ? (motes_draw_mode)scene->draw_mode : MOTES_DRAW_INTERPOLATE;
}

/* The object at `index` among the emitters, forces, colliders and effects in turn, or null. */
static const motes_scene_object *object_at(const motes_scene *scene, size_t index,
                                           const char **list) {
    const struct {
        const char *name;
        const motes_list *list;
        size_t size;
    } kinds[] = {{"emitters", &scene->emitters, sizeof(motes_scene_emitter)},
                 {"forces", &scene->forces, sizeof(motes_scene_force)},
                 {"colliders", &scene->colliders, sizeof(motes_scene_collider)},
                 {"effects", &scene->effects, sizeof(motes_scene_effect)}};
    for (size_t i = 0; i < MOTES_COUNT_OF(kinds); index -= kinds[i++].list->count) {
        if (index < kinds[i].list->count) {
            *list = kinds[i].name;
            return (const void *)((const char *)kinds[i].list->items + index * kinds[i].size);
        }
    }
    return NULL;
}

static const char *name_of(const motes_scene_object *object, const char *list) {
    return strcmp(list, "effects") == 0 ? ((const motes_scene_effect *)object)->placer.full_name
                                        : object->item.name;
}

motes_status motes_scene_find(const motes_scene *scene, const char *list, const char *name,
                              uint64_t *handle) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(list);
    MOTES_REQUIRE(name);
    MOTES_REQUIRE(handle);
    const char *its_list;
    const motes_scene_object *object;
    for (size_t i = 0; (object = object_at(scene, i, &its_list)) != NULL; i++) {
        const char *its_name = name_of(object, its_list);
        if (its_name && !strcmp(its_name, name) && !strcmp(its_list, list)) {
            *handle = object->handle;
            return MOTES_OK;
        }
    }
    for (const motes_scene_emitter *e = scene->first_listed; e; e = e->next_listed) {
        if (e->full_name && !strcmp(e->full_name, name) && !strcmp(list, "emitters")) {
            *handle = e->object.handle;
            return MOTES_OK;
        }
    }
    return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "%s: none of its %.60s is named '%.60s'", scene->path,
                      list, name);
}

const char *motes_scene_name(const motes_scene *scene, uint64_t handle) {
    const char *list;
    const motes_scene_object *object;
    for (size_t i = 0; scene && (object = object_at(scene, i, &list)) != NULL; i++) {
        if (object->handle == handle) {
            return name_of(object, list);
        }
    }
    for (const motes_scene_emitter *e = scene ? scene->first_listed : NULL; e; e = e->next_listed) {
        if (e->object.handle == handle) {
            return e->full_name;
        }
    }
    return NULL;
}
