/* Keyframes, which a scene writes as {keys: [[time, value, blend], ...], blend: ...}. */
#ifndef MOTES_IO_SCENE_KEYFRAMES_H
#define MOTES_IO_SCENE_KEYFRAMES_H

#include "io/scene/key.h"

#include <motes/motes.h>

extern const char *const motes_blends[]; /* in the order of motes_blend; null ends them */

/* The keyframes of one field. */
typedef struct motes_scene_track {
    struct motes_scene_track *next;
    const char *field;
    motes_key *keyframes;
    size_t count;
    const motes_node *angles; /* of a rotation, until motes_convert_rotation_tracks */
} motes_scene_track;

/* That map, as motes_keyframe_section binds it. */
typedef struct motes_keyframe_map {
    const motes_node *keys;
    uint32_t blend;
} motes_keyframe_map;

extern const motes_section motes_keyframe_section;

/* Adds the track that `node` was bound to, and sets the field as it is at time 0. */
motes_status motes_add_track(motes_arena *arena, const motes_scene_key *key, const motes_node *node,
                             motes_keyframe_map given, motes_item *item);

/* Turns the angles of an item's keyframes into quaternions, with more keyframes along a long turn.
 * `total` counts these for the whole scene, since aliases could otherwise ask for terabytes. */
motes_status motes_convert_rotation_tracks(motes_arena *arena, const motes_item *item,
                                           size_t *total);

/* Moves a vector-valued field, at every keyframe too. */
void motes_shift_field(const motes_item *item, const char *field, motes_vec3 *value,
                       motes_vec3 offset);

/* Null if that field has no keyframes. */
motes_scene_track *motes_find_track(const motes_item *item, const char *field);

#endif
