/* Keeping animated objects in step with the world's time. Between steps, each def holds the values
 * that its keys give for the present. */
#ifndef MOTES_WORLD_ANIMATION_H
#define MOTES_WORLD_ANIMATION_H

#include "world/objects.h"

#include <motes/animation.h>

#include <stdbool.h>

/* Whether the step after the next may need other constants. */
bool motes_animation_under_way(const motes_world *world);

/* Writes the present values into the defs, after a pass that began at `since`. */
void motes_animation_catch_up(motes_world *world, double since);

/* Removes the tracks of the fields that differ between two of the object's defs. */
void motes_tracks_drop_changed(motes_world *world, motes_object *object, const void *old_def,
                               const void *def);

motes_status motes_find_keyed(const motes_kind *kind, const char *field,
                              const motes_property **property);
motes_status motes_check_key(const motes_kind *kind, const motes_property *property,
                             const motes_key *key, size_t place, double earliest);

/* Gives the field a track of `count` keys, for the caller to fill. */
motes_status motes_track_provide(motes_world *world, motes_object *object,
                                 const motes_property *property, uint32_t count);
void motes_track_drop(motes_world *world, motes_object *object, const motes_property *property);
void motes_tracks_release(motes_world *world, motes_object *object);

#endif
