/* An object's tracks: checking keyframes, and the memory that holds them. */
#ifndef MOTES_OBJECTS_TRACK_LIST_H
#define MOTES_OBJECTS_TRACK_LIST_H

#include "objects/track.h"

enum {
    MOTES_MOVE_KEYFRAMES = 16
};

/* Every object has one of these for its position and one for its rotation, so that moving it never
 * allocates. */
typedef struct motes_move_storage {
    motes_track track;
    motes_key keys[MOTES_MOVE_KEYFRAMES];
} motes_move_storage;

/* Finds the property with the name `field`. Fails unless it takes keyframes. */
motes_status motes_find_animatable_field(const motes_kind *kind, const char *field,
                                         const motes_property **property);

/* Checks a keyframe's time, blend and value. `place` is its index, for the error message. */
motes_status motes_check_keyframe(const motes_kind *kind, const motes_property *property,
                                  const motes_key *key, size_t place, double earliest);

/* A track of `count` keyframes for the caller to fill, which belongs to no object. Null if there is
 * no memory. */
motes_track *motes_track_new(const motes_allocator *allocator, const motes_property *property,
                             uint32_t count);

/* `track` may be null, or lie in its object's own memory. */
void motes_track_release(const motes_allocator *allocator, motes_track *track);

/* Puts `track`, which may be null, in the place of the field's present one, and returns that. */
motes_track *motes_track_swap(motes_object *object, const motes_property *property,
                              motes_track *track);

/* Gives the field a track of `count` keyframes, for the caller to fill, in place of any that it
 * has. For a position or rotation with up to MOTES_MOVE_KEYFRAMES that cannot fail; otherwise null
 * is no memory. */
motes_track *motes_track_provide(const motes_allocator *allocator, motes_object *object,
                                 const motes_property *property, uint32_t count);

/* Removes the field's track, if it has one. */
void motes_track_drop(const motes_allocator *allocator, motes_object *object,
                      const motes_property *property);

/* Removes the tracks of the fields that differ between two of the object's defs. */
void motes_tracks_drop_changed(const motes_allocator *allocator, motes_object *object,
                               const void *old_def, const void *def);

void motes_tracks_release(const motes_allocator *allocator, motes_object *object);

#endif
