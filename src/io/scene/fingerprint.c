/* Checkpoints hold this number, so a change to how it is computed orphans them. */
#include "base/mix.h"
#include "io/scene/scene.h"
#include "io/util/number.h"

#include <motes/io/checkpoint.h>

#include <string.h>
#include <zlib.h>

enum {
    TAG_COUNT = 1,
    TAG_REAL,
    TAG_TEXT,
    TAG_LIST,
    TAG_MAP
};

static uint64_t add(uint64_t hash, uint64_t word) {
    return motes_mix64(hash + 0x9e3779b97f4a7c15U) ^ word;
}

static uint64_t hash_text(const char *text) {
    uint64_t hash = TAG_TEXT;
    for (; *text; text++) {
        hash = add(hash, (unsigned char)*text);
    }
    return hash;
}

static uint64_t hash_scalar(const motes_node *node) {
    uint64_t word;
    double real;
    if (motes_parse_count(node->text, &word)) {
        return add(TAG_COUNT, word);
    }
    if (motes_parse_real(node->text, &real)) {
        memcpy(&word, &real, sizeof word);
        return add(TAG_REAL, word);
    }
    /* What was read from a file stands for its name. */
    return hash_text(node->key && strcmp(node->key, "file") == 0 ? "" : node->text);
}

static uint64_t hash_node(const motes_node *node) {
    if (node->kind == MOTES_NODE_SCALAR) {
        return hash_scalar(node);
    }
    uint64_t hash = node->kind == MOTES_NODE_MAP ? TAG_MAP : TAG_LIST;
    for (const motes_node *child = node->first; child; child = child->next) {
        hash = node->kind == MOTES_NODE_MAP
                   ? hash + motes_mix64(add(hash_text(child->key), hash_node(child)))
                   : add(hash, hash_node(child));
    }
    return hash;
}

static uint64_t add_array(uint64_t hash, const void *items, uint64_t count, size_t item_size) {
    const size_t size = items ? (size_t)count * item_size : 0;
    return add(add(hash, size), crc32_z(0, items, size));
}

static uint64_t add_geometry(uint64_t hash, const motes_scene_geometry *geometry) {
    const motes_geometry_def *def = &geometry->def;
    const uint64_t columns = (uint64_t)def->counts[0] * def->counts[2];
    const bool is_grid = def->type == MOTES_GEOMETRY_VECTOR_GRID;
    if (is_grid || def->heights) {
        hash = add_array(hash, def->counts, 1, sizeof def->counts);
        hash = add_array(hash, &def->extent, 1, sizeof def->extent);
        hash = add_array(hash, &geometry->middle, 1, sizeof geometry->middle);
    }
    hash = add_array(hash, def->points, def->point_count, sizeof *def->points);
    hash = add_array(hash, def->vectors, is_grid ? columns * def->counts[1] : def->point_count,
                     sizeof *def->vectors);
    hash = add_array(hash, def->triangles, def->triangle_count, 3 * sizeof *def->triangles);
    hash = add_array(hash, def->heights, columns, sizeof *def->heights);
    hash = add_array(hash, geometry->colors, def->point_count, sizeof *geometry->colors);
    return add_array(hash, geometry->radii, def->point_count, sizeof *geometry->radii);
}

/* Several objects may share a geometry. */
static uint64_t add_users(uint64_t hash, motes_list list, size_t item_size) {
    for (size_t i = 0; i < list.count; i++) {
        const motes_scene_object *object = (const void *)((char *)list.items + i * item_size);
        hash = add(hash, object->geometry ? object->geometry->handle.id : 0);
    }
    return hash;
}

uint64_t motes_scene_fingerprint(const motes_scene *scene) {
    if (!scene) {
        return 0;
    }
    uint64_t hash = hash_node(scene->root);
    for (const motes_scene_geometry *g = scene->geometries; g; g = g->next) {
        hash = add_geometry(hash, g);
    }
    hash = add_users(hash, scene->emitters, sizeof(motes_scene_emitter));
    hash = add_users(hash, scene->forces, sizeof(motes_scene_force));
    hash = add_users(hash, scene->colliders, sizeof(motes_scene_collider));
    hash = add_users(hash, scene->effects, sizeof(motes_scene_effect));
    hash = add_users(hash, scene->parameters, sizeof(motes_scene_parameter));
    const motes_scene_effect *effects = scene->effects.items;
    for (size_t i = 0; i < scene->effects.count; i++) {
        hash = add(hash, motes_scene_fingerprint(effects[i].scene));
    }
    return motes_mix64(hash);
}
