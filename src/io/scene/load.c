/* Reads a scene: parses its text, applies the overrides, binds the keys and runs the passes. */
#include "base/vec3.h"
#include "io/scene/passes.h"
#include "io/util/input.h"
#include "io/util/number.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SCENE_MIB = 16,
    MAX_EFFECTS = 256, /* each is a file to read and hold */
    FORMAT_VERSION = 1
};

/* Before any other key: a later format's keys would only look like spelling mistakes. */
static motes_status check_version(const motes_node *root) {
    const motes_node *node = motes_node_find(root, "motes");
    uint64_t version;
    char spare[MOTES_DECIMAL_SIZE];
    if (node && !(motes_parse_count(motes_in_decimal(node->text, spare), &version) &&
                  version == FORMAT_VERSION)) {
        return MOTES_FAIL_KIND(node, "motes", "1, the format version that this release reads");
    }
    return MOTES_OK;
}

static motes_status finish_render_settings(const motes_node *root,
                                           motes_render_settings *settings) {
    const motes_node *look = motes_node_find(root, "preview");
    settings->ground.visible = motes_node_find(look, "ground") != NULL;
    if (!motes_node_find(look, "horizon")) {
        settings->horizon = settings->background;
    }
    const motes_node *camera = motes_node_find(root, "camera");
    const motes_node *target = motes_node_find(camera, "target");
    settings->has_target = target != NULL;
    settings->has_position = motes_node_find(camera, "position") != NULL;
    if (target && settings->has_position && vec3_equal(settings->position, settings->target)) {
        return MOTES_FAIL_AT(target->place, "the camera's target must differ from its position");
    }
    return MOTES_OK;
}

/* It is for editors, like the comment that does its job in YAML, and so is no part of the scene. */
static void drop_schema_key(motes_node *root) {
    const motes_node *entry = motes_node_entry(root, "$schema");
    if (entry && entry->kind == MOTES_NODE_SCALAR) {
        motes_node_remove(root, entry);
    }
}

static motes_status edit(const motes_tree_editor *editor, motes_arena *arena, motes_node *root) {
    MOTES_TRY(editor ? editor->edit(arena, root, editor->user) : MOTES_OK);
    return motes_spell_out_materials(arena, root);
}

static motes_status bind_text(motes_scene *scene, const char *path, const motes_bytes *raw,
                              const char *const *overrides, size_t override_count,
                              const motes_tree_editor *editor) {
    motes_node *root;
    scene->path = motes_arena_copy(&scene->arena, path, strlen(path));
    MOTES_REQUIRE_MEMORY(scene->path, path);
    const motes_location start = {scene->path, 1};
    MOTES_TRY(motes_yaml_parse(&scene->arena, start, raw->data, raw->size, &root));
    drop_schema_key(root);
    MOTES_TRY(edit(editor, &scene->arena, root));
    for (size_t i = 0; i < override_count; i++) {
        MOTES_REQUIRE(overrides && overrides[i]);
        MOTES_TRY(motes_node_override(&scene->arena, root, overrides[i]));
        MOTES_TRY(edit(editor, &scene->arena, root));
    }
    scene->root = root;
    MOTES_TRY(check_version(root));
    motes_scene_section.init(scene);
    MOTES_TRY(motes_bind(&scene->arena, &motes_scene_section, root, scene));
    if (!motes_node_find(root, "emitters") && !motes_node_find(root, "effects")) {
        return MOTES_FAIL_AT(root->place, "a scene needs the key 'emitters', or else 'effects'. "
                                          "They are the sources of particles.");
    }
    return finish_render_settings(root, &scene->render);
}

static motes_status finish(motes_scene *scene) {
    MOTES_TRY(motes_scene_finish_objects(scene));
    MOTES_TRY(motes_scene_finish_materials(scene));
    MOTES_TRY(motes_scene_follow_references(scene));
    MOTES_TRY(motes_scene_finish_navigation(scene));
    return motes_scene_check_world(scene);
}

/* Effects do not nest, so a file that names itself is read only twice. */
static motes_status load_effect(motes_scene_effect *effect, const char *path) {
    effect->scene = calloc(1, sizeof *effect->scene);
    MOTES_REQUIRE_MEMORY(effect->scene, path);
    motes_bytes raw;
    MOTES_TRY(motes_read_file(path, MAX_SCENE_MIB, &raw));
    const motes_status status = bind_text(effect->scene, path, &raw, NULL, 0, NULL);
    free(raw.data);
    MOTES_TRY(status);
    MOTES_TRY(motes_refuse_nested_effects(effect->scene));
    return finish(effect->scene);
}

static motes_status load_effects(motes_scene *scene) {
    motes_scene_effect *effects = scene->effects.items;
    if (scene->effects.count > MAX_EFFECTS) {
        return MOTES_FAIL_AT(effects[MAX_EFFECTS].file->place,
                             "a scene has at most %d items in `effects`; one item can place many "
                             "instances, as with a shape of type points",
                             MAX_EFFECTS);
    }
    for (size_t i = 0; i < scene->effects.count; i++) {
        const char *path;
        MOTES_TRY(motes_scene_find_path(scene, effects[i].file, &path));
        const motes_status status = load_effect(&effects[i], path);
        if (status != MOTES_OK) {
            motes_scene_explain_file(effects[i].file, status);
            return status;
        }
    }
    return MOTES_OK;
}

motes_status motes_scene_parse(const char *path, const void *bytes, size_t size,
                               const char *const *overrides, size_t override_count,
                               motes_scene **scene) {
    return motes_scene_parse_edited(path, bytes, size, overrides, override_count, NULL, scene);
}

motes_status motes_scene_parse_edited(const char *path, const void *bytes, size_t size,
                                      const char *const *overrides, size_t override_count,
                                      const motes_tree_editor *editor, motes_scene **scene) {
    MOTES_REQUIRE(path);
    MOTES_REQUIRE(bytes);
    MOTES_REQUIRE(scene);
    if (size > (size_t)MAX_SCENE_MIB << 20) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is over the limit of %d MiB", path,
                          MAX_SCENE_MIB);
    }
    motes_scene *loaded = calloc(1, sizeof *loaded);
    MOTES_REQUIRE_MEMORY(loaded, path);
    const motes_bytes raw = {(char *)bytes, size};
    motes_status status = bind_text(loaded, path, &raw, overrides, override_count, editor);
    status = status == MOTES_OK ? load_effects(loaded) : status;
    status = status == MOTES_OK ? finish(loaded) : status;
    if (status != MOTES_OK) {
        motes_scene_destroy(loaded);
        return status;
    }
    *scene = loaded;
    return MOTES_OK;
}

motes_status motes_scene_load(const char *path, const char *const *overrides, size_t override_count,
                              motes_scene **scene) {
    MOTES_REQUIRE(path);
    MOTES_REQUIRE(scene);
    motes_bytes raw;
    MOTES_TRY(motes_read_file(path, MAX_SCENE_MIB, &raw));
    motes_status status =
        motes_scene_parse(path, raw.data, raw.size, overrides, override_count, scene);
    free(raw.data);
    return status;
}
