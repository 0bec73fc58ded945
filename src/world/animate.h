/* Giving an object keyframes. */
#ifndef MOTES_WORLD_ANIMATE_H
#define MOTES_WORLD_ANIMATE_H

#include "objects/object.h"

#include <motes/world.h>

/* Finds the emitter, force or collider with this handle. Fails with MOTES_ERROR_NOT_FOUND. */
motes_status motes_find_animatable(const motes_world *world, uint64_t handle,
                                   motes_kind_number *kind, motes_object **object);

#endif
