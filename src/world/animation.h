/* Keeping animated objects in step with the world's time. Between steps, each def holds the values
 * that its keys give for the present. */
#ifndef MOTES_WORLD_ANIMATION_H
#define MOTES_WORLD_ANIMATION_H

#include "world/track.h"

enum {
    MOTES_MOVE_KEYS = 16
};

/* Every object has one of these for its position and one for its rotation, so that moving it never
 * allocates. */
typedef struct motes_move_room {
    motes_track track;
    motes_key keys[MOTES_MOVE_KEYS];
} motes_move_room;

motes_status motes_find_animatable(const motes_world *world, uint64_t handle,
                                   motes_kind_number *kind, motes_object **object);

/* Call it before the object's keys change: it keeps what the old ones have brought about so far. */
void motes_animation_rebase(motes_world *world, motes_kind_number kind, motes_object *object);

/* Writes the present values into the object's def, and takes them up. */
void motes_animation_show(motes_world *world, motes_kind_number kind, motes_object *object);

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

/* Gives the field a track of `count` keys, for the caller to fill, in place of any that it has. For
 * a position or rotation with up to MOTES_MOVE_KEYS that cannot fail; otherwise null is no memory.
 */
motes_track *motes_track_provide(motes_world *world, motes_kind_number kind, motes_object *object,
                                 const motes_property *property, uint32_t count);
void motes_track_drop(motes_world *world, motes_object *object, const motes_property *property);
void motes_tracks_release(motes_world *world, motes_object *object);

#endif
