/* Keeping animated objects in step with the world's time. Between steps, each def holds the values
 * that its keys give for the present. */
#ifndef MOTES_WORLD_ANIMATION_H
#define MOTES_WORLD_ANIMATION_H

#include "world/objects.h"

#include <stdbool.h>

/* Whether the step after the next may need other constants. */
bool motes_animation_under_way(const motes_world *world);

/* Writes the present values into the defs, after a pass that began at `since`. */
void motes_animation_catch_up(motes_world *world, double since);

/* Removes the tracks of the fields that differ between two of the object's defs. */
void motes_tracks_drop_changed(motes_world *world, motes_object *object, const void *old_def, const void *def);
void motes_tracks_release(motes_world *world, motes_object *object);

#endif
