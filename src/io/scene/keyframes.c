#include "io/scene/keyframes.h"
#include "base/vec3.h"
#include "io/scene/values.h"

#include <motes/easing.h>

#include <math.h>
#include <string.h>

enum {
    HALF_TURN = 180,
    PIECE = 3 /* degrees between the keyframes that a long turn is cut into */
};

const char *const motes_blends[] = {"linear", "ease", "hold", NULL};
static const motes_scene_key keyframe_keys[] = {
    {.name = "blend",
     .kind = MOTES_KIND_CHOICE,
     .offset = offsetof(motes_keyframe_map, blend),
     .choices = motes_blends},
    {.name = "keys", .kind = MOTES_KIND_NODE, .offset = offsetof(motes_keyframe_map, keys)},
    {.name = NULL},
};
const motes_section motes_keyframe_section = {.noun = "keyframes", .keys = keyframe_keys};

static motes_status bind_keyframe(motes_scene_key field, const motes_node *node, double earliest,
                                  motes_key *key) {
    if (node->kind != MOTES_NODE_LIST || node->count < 2 || node->count > 3) {
        return MOTES_FAIL_KIND(node, "a key", "[time, value] or [time, value, blend]");
    }
    MOTES_TRY(motes_bind_as(MOTES_KIND_DOUBLE, "a key's time", node->first, &key->time));
    if (key->time < earliest) {
        return MOTES_FAIL_AT(node->place,
                             "the times of %s's keys must rise from 0, but %s is before %g",
                             field.name, node->first->text, earliest);
    }
    if (node->count == 3 && !motes_node_is_null(node->last)) {
        MOTES_TRY(motes_bind_value(keyframe_keys, node->last, &key->blend));
    }
    field.kind = field.kind == MOTES_KIND_DOUBLE ? MOTES_KIND_FLOAT : field.kind;
    field.kind = field.kind == MOTES_KIND_ROTATION ? MOTES_KIND_VEC3 : field.kind;
    return motes_bind_value(&field, node->first->next, key->value);
}

/* The core turns the shorter way, which would make nothing of 0 to 360 degrees. */
static double pieces_after(const motes_scene_track *track, size_t place) {
    const motes_key *key = &track->keyframes[place];
    double most = 0;
    if (place + 1 < track->count && key->blend != MOTES_BLEND_HOLD && key[1].time > key->time) {
        for (int axis = 0; axis < 3; axis++) {
            most += fabs((double)key[1].value[axis] - key->value[axis]);
        }
    }
    return most < HALF_TURN ? 1 : ceil(most / PIECE);
}

static motes_status part_way(const motes_key *key, double share, motes_key *between) {
    *between = (motes_key){.time = key->time + share * (key[1].time - key->time)};
    if (key->blend == MOTES_BLEND_EASE) {
        motes_easing_def def;
        motes_easing_def_init(&def, sizeof def);
        def.count = 3;
        def.from = key->value;
        def.to = key[1].value;
        return motes_ease(&def, share, between->value, NULL);
    }
    for (int axis = 0; axis < 3; axis++) {
        const double from = key->value[axis];
        between->value[axis] = (float)(from + share * (key[1].value[axis] - from));
    }
    return MOTES_OK;
}

motes_status motes_convert_rotation_tracks(motes_arena *arena, const motes_item *item,
                                           size_t *total) {
    motes_scene_track *track = item->tracks;
    while (track && !track->angles) {
        track = track->next;
    }
    if (!track) {
        return MOTES_OK;
    }
    double count = 0;
    for (size_t i = 0; i < track->count; i++) {
        count += pieces_after(track, i);
    }
    if ((double)*total + count > MOTES_MAX_KEYS) {
        return MOTES_FAIL_AT(track->angles->place,
                             "the keys of rotation turn more than the limit of %u degrees in all",
                             MOTES_MAX_KEYS * PIECE);
    }
    *total += (size_t)count;
    motes_key *const keys = motes_arena_allocate(arena, (size_t)count * sizeof *keys);
    MOTES_REQUIRE_MEMORY(keys, "keys");
    motes_key *next = keys;
    for (size_t i = 0; i < track->count; i++) {
        const size_t pieces = (size_t)pieces_after(track, i);
        for (size_t piece = 0; piece < pieces; piece++, next++) {
            *next = track->keyframes[i];
            if (pieces > 1) {
                MOTES_TRY(part_way(&track->keyframes[i], (double)piece / (double)pieces, next));
            }
            const motes_quat rotation =
                motes_rotation_of((motes_vec3){next->value[0], next->value[1], next->value[2]});
            memcpy(next->value, &rotation, sizeof rotation);
        }
    }
    track->keyframes = keys;
    track->count = (size_t)count;
    return MOTES_OK;
}

motes_status motes_add_track(motes_arena *arena, const motes_scene_key *key, const motes_node *node,
                             motes_keyframe_map given, motes_item *item) {
    if (given.keys->kind != MOTES_NODE_LIST || given.keys->count == 0) {
        return MOTES_FAIL_KIND(given.keys, "keys", "a list of [time, value]");
    }
    motes_scene_track *track = motes_arena_allocate(arena, sizeof *track);
    motes_key *keys = motes_arena_allocate(arena, given.keys->count * sizeof *keys);
    MOTES_REQUIRE_MEMORY(track && keys, "keys");
    *track = (motes_scene_track){item->tracks, key->field ? key->field : key->name, keys, 0,
                                 key->kind == MOTES_KIND_ROTATION ? node : NULL};
    item->tracks = track;
    double time = 0;
    for (const motes_node *pair = given.keys->first; pair; pair = pair->next) {
        motes_key *next = &keys[track->count++];
        next->blend = given.blend;
        MOTES_TRY(bind_keyframe(*key, pair, time, next));
        time = next->time;
        if (time == 0 || next == keys) {
            MOTES_TRY(motes_bind_value(key, pair->first->next, (char *)item + key->offset));
        }
    }
    return MOTES_OK;
}

motes_scene_track *motes_find_track(const motes_item *item, const char *field) {
    motes_scene_track *track = item->tracks;
    while (track && strcmp(track->field, field) != 0) {
        track = track->next;
    }
    return track;
}

void motes_shift_field(const motes_item *item, const char *field, motes_vec3 *value,
                       motes_vec3 offset) {
    const motes_scene_track *track = motes_find_track(item, field);
    for (size_t i = 0; track && i < track->count; i++) {
        float *key = track->keyframes[i].value;
        vec3_put(&key[0], &key[1], &key[2], vec3_add(vec3(key[0], key[1], key[2]), offset));
    }
    *value = vec3_add(*value, offset);
}
