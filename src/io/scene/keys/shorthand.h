/* Shorthand for the tables of keys. After changing one, refresh docs/scenes.md as its test says. */
#ifndef MOTES_IO_SCENE_KEYS_SHORTHAND_H
#define MOTES_IO_SCENE_KEYS_SHORTHAND_H

#include "io/scene/scene.h"

#define KEY(name_, kind_, offset_, ...)                                                            \
    { .name = (name_), .kind = MOTES_KIND_##kind_, .offset = (offset_), .doc = __VA_ARGS__ }
#define ANIMATED(...) KEY(__VA_ARGS__, .animated = true)
#define END                                                                                        \
    { .name = NULL }

#define OBJECT(member) offsetof(motes_scene_object, member)
#define NAME_KEY                                                                                   \
    KEY("name", TEXT, OBJECT(item.name),                                                           \
        "Lets other keys and `--set` find it. Unique in its list.", .fallback = "none")
#define EMITTERS_KEY                                                                               \
    KEY("emitters", NODE, OBJECT(emitters),                                                        \
        "The emitters and `effects` whose particles it acts on.", .takes = "names",                \
        .fallback = "all")
#define FILE_KEY(...) KEY("file", NODE, OBJECT(source.file), __VA_ARGS__, .takes = "path")
#define SCALE_KEY(types_)                                                                          \
    KEY("scale", WIDE_FACTORS, OBJECT(source.scale),                                               \
        "Resizes the geometry: 0.01 for centimetres.", .types = (types_))
#define WORLD_SPACE_KEY(types_)                                                                    \
    KEY("world_space", FLAG, OBJECT(source.world_space),                                           \
        "Subtracts the scene's `origin` from the geometry, after `scale`.", .types = (types_))

static inline void motes_init_object(motes_scene_object *object) {
    object->source =
        (motes_geometry_source){.scale = {1, 1, 1}, .size = {1, 1, 1}, .rotation = {0, 0, 0, 1}};
}

#endif
