/* Fills structs from a scene's tree, by walking it beside the tables of keys. */
#ifndef MOTES_IO_SCENE_BINDING_H
#define MOTES_IO_SCENE_BINDING_H

#include "io/scene/key.h"

#include <motes/animation.h>

/* Fills `target` from `map`. Checks spelling and kinds; ranges are the core's business. */
motes_status motes_bind(motes_arena *arena, const motes_section *section, const motes_node *map,
                        void *target);

/* Rewords the core's failure to accept what `map` described, with the scene's line and key. */
motes_status motes_locate_error(const motes_section *section, const motes_node *map,
                                motes_status status);

#endif
