/* The passes that take a scene from its bound keys to a world. Only this folder calls them. */
#ifndef MOTES_IO_SCENE_PASSES_H
#define MOTES_IO_SCENE_PASSES_H

#include "io/scene/binding.h"
#include "io/scene/scene.h"
#include "io/scene/values.h"

/* Each of these finishes a part of a scene whose keys have been bound. */
motes_status motes_scene_finish_objects(motes_scene *scene);
motes_status motes_scene_finish_materials(motes_scene *scene);
motes_status motes_scene_follow_references(motes_scene *scene);
motes_status motes_scene_finish_navigation(motes_scene *scene);
motes_status motes_scene_finish_parameters(motes_scene *scene);
motes_status motes_scene_finish_own_ranges(motes_scene *scene, motes_scene_effect *effect);
motes_status motes_scene_finish_agent(motes_scene *scene, motes_scene_emitter *emitter);
motes_status motes_scene_load_geometry(motes_scene *scene, motes_scene_object *object,
                                       motes_geometry_type type);

/* How to draw an emitter that names no style. The world must have its rules. */
motes_style motes_natural_style(const motes_world *world, const motes_scene_emitter *emitter);

bool motes_has_rules(const motes_scene_emitter *emitter);

/* For the world's own parameters and rules, `effect` is {0}. So is `rules`, if there are none. */
motes_status motes_scene_add_parameter(motes_world *world, const motes_scene_parameter *parameter,
                                       motes_effect effect, motes_geometry geometry);
motes_status motes_scene_add_rules(motes_world *world, const motes_scene_emitter *emitter,
                                   motes_effect effect, motes_rules *rules);

/* Turns each `material: name` into `material: {preset: name}`, so that overrides can reach in. */
motes_status motes_spell_out_materials(motes_arena *arena, const motes_node *root);

/* The `material` of the first emitter that has one, or null. */
const motes_node *motes_first_material(const motes_scene *scene);

/* Checks a link against the particles that its emitters have so far, and adds a cloth's to them.
 * `total` counts the links of all the cloths so far. */
motes_status motes_scene_count_link(const motes_scene_link *link, double *total);

typedef enum motes_build_kind {
    MOTES_BUILD_REAL,
    MOTES_BUILD_CHECK,
    MOTES_BUILD_THINNED
} motes_build_kind;

motes_status motes_scene_add_links(const motes_scene *scene, motes_world *world,
                                   motes_build_kind kind);

/* For a world that has the scene's colliders. With `is_check` it builds the walkable surface. */
motes_status motes_scene_add_navigation(const motes_scene *scene, motes_world *world,
                                        bool is_check);

/* Finds whatever motes_scene_create_world would refuse, without making the particles, and notes
 * the handles. */
motes_status motes_scene_check_world(motes_scene *scene);

/* Stands in for motes_emitter_add and motes_animate, with a def that it may change. */
typedef motes_status motes_emitter_adder(motes_world *world, const motes_scene_emitter *emitter,
                                         motes_emitter_def *def, void *context);

/* Of the instances of `effects`, it spawns about one in `weight`. */
motes_status motes_scene_build(const motes_scene *scene, motes_world_def def,
                               motes_emitter_adder *add, void *context, double weight,
                               motes_world **world);

/* Whether it is a grid or points that gives one particle a point, for want of any other births. */
bool motes_fills_its_shape(const motes_scene_emitter *emitter);

/* The points of its file, or else of a grid of `counts`. */
double motes_point_count(const motes_scene_emitter *emitter, const uint32_t counts[3]);

/* The path that the value of a `file` key means, from the scene's folder. It is in the arena. */
motes_status motes_scene_find_path(motes_scene *scene, const motes_node *file, const char **path);

/* Adds the place of that key to the message of a failure to read its file. */
void motes_scene_explain_file(const motes_node *file, motes_status status);

/* Gives the object with that handle all of the item's keyframes. */
motes_status motes_scene_animate(motes_world *world, uint64_t handle, const motes_item *item);

/* With `is_abridged`, a mesh is cut down to what it takes to find its faults. */
motes_status motes_scene_add_geometry(motes_world *world, const motes_scene_geometry *geometry,
                                      bool is_abridged, motes_geometry *handle);

/* As motes_scene_add_effect, with its emitters on `layers` of the world. */
motes_status motes_scene_add_effect_on(const motes_scene *scene, motes_world *world,
                                       uint64_t layers, motes_effect *effect);

/* FORMAT if the scene has `effects` of its own. */
motes_status motes_refuse_nested_effects(const motes_scene *scene);

/* The handle that the scene's emitter at `place`, in the order of adding, has in such an effect. */
uint64_t motes_effect_emitter_handle(const motes_scene *scene, motes_effect effect, size_t place);

/* Adds the effects, and spawns about one in `weight` of their instances. */
motes_status motes_scene_play_effects(const motes_scene *scene, motes_world *world, double weight);

/* Finds what that would refuse, without spawning. It notes the handles, and lists and names the
 * effects' emitters after the scene's own. */
motes_status motes_scene_check_effects(motes_scene *scene, motes_world *world);

#endif
