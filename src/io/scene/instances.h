/* Plays a scene's `effects` in its world. */
#ifndef MOTES_IO_SCENE_INSTANCES_H
#define MOTES_IO_SCENE_INSTANCES_H

#include "io/scene/scene.h"

/* Adds the effects, and spawns about one in `weight` of their instances. */
motes_status motes_scene_play_effects(const motes_scene *scene, motes_world *world, double weight);

/* Finds what that would refuse, without spawning. It notes the handles, and lists and names the
 * effects' emitters after the scene's own. */
motes_status motes_scene_check_effects(motes_scene *scene, motes_world *world);

#endif
