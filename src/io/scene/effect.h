/* Makes an effect from a scene. */
#ifndef MOTES_IO_SCENE_EFFECT_H
#define MOTES_IO_SCENE_EFFECT_H

#include "io/scene/scene.h"

/* As motes_scene_add_effect, with its emitters on `layers` of the world. */
motes_status motes_scene_add_effect_on(const motes_scene *scene, motes_world *world,
                                       uint64_t layers, motes_effect *effect);

/* FORMAT if the scene has `effects` of its own. */
motes_status motes_refuse_nested_effects(const motes_scene *scene);

/* The handle that the scene's emitter at `place`, in the order of adding, has in such an effect. */
uint64_t motes_effect_emitter_handle(motes_effect effect, size_t place);

#endif
