/* Gives a world the parts of a scene that whole worlds and effects take alike. */
#ifndef MOTES_IO_SCENE_PARTS_H
#define MOTES_IO_SCENE_PARTS_H

#include "io/scene/scene.h"

/* Gives the object with that handle all of the item's keyframes. */
motes_status motes_scene_animate(motes_world *world, uint64_t handle, const motes_item *item);

/* With `is_check`, a mesh is cut down to what it takes to find its faults. */
motes_status motes_scene_add_geometry(motes_world *world, const motes_scene_geometry *geometry,
                                      bool is_check, motes_geometry *handle);

#endif
