#include "objects/track_list.h"

#include "base/memory.h"
#include "objects/kinds.h"

#include <math.h>
#include <string.h>

static size_t track_size(size_t keys) {
    return sizeof(motes_track) + keys * sizeof(motes_key);
}

motes_track *motes_track_new(const motes_allocator *allocator, const motes_property *property,
                             uint32_t count) {
    motes_track *track = motes_allocate(allocator, 1, track_size(count), "keys");
    if (track) {
        *track = (motes_track){NULL, property, count, count, false, (motes_key *)(track + 1)};
    }
    return track;
}

void motes_track_release(const motes_allocator *allocator, motes_track *track) {
    if (track && !track->built_in) {
        motes_release(allocator, track, 1, track_size(track->capacity));
    }
}

motes_track *motes_track_swap(motes_object *object, const motes_property *property,
                              motes_track *track) {
    motes_track **link = &object->tracks;
    while (*link && (*link)->property < property) {
        link = &(*link)->next;
    }
    motes_track *old = *link && (*link)->property == property ? *link : NULL;
    motes_track *rest = old ? old->next : *link;
    if (track) {
        track->next = rest;
    }
    *link = track ? track : rest;
    return old;
}

void motes_tracks_drop_changed(const motes_allocator *allocator, motes_object *object,
                               const void *old_def, const void *def) {
    for (motes_track *track = object->tracks, *next; track; track = next) {
        const motes_property *field = track->property;
        next = track->next;
        if (memcmp((const char *)old_def + field->offset, (const char *)def + field->offset,
                   field->size) != 0) {
            motes_track_release(allocator, motes_track_swap(object, field, NULL));
        }
    }
}

motes_track *motes_track_provide(const motes_allocator *allocator, motes_object *object,
                                 const motes_property *property, uint32_t count) {
    bool turns = strcmp(property->name, "rotation") == 0;
    if (count > MOTES_MOVE_KEYFRAMES || !(turns || strcmp(property->name, "position") == 0)) {
        motes_track *track = motes_track_new(allocator, property, count);
        motes_track_release(allocator, track ? motes_track_swap(object, property, track) : NULL);
        return track;
    }
    motes_move_storage *storage = &object->move_storage[turns];
    motes_track_drop(allocator, object, property);
    storage->track =
        (motes_track){NULL, property, count, MOTES_MOVE_KEYFRAMES, true, storage->keys};
    motes_track_swap(object, property, &storage->track);
    return &storage->track;
}

void motes_track_drop(const motes_allocator *allocator, motes_object *object,
                      const motes_property *property) {
    motes_track_release(allocator, motes_track_swap(object, property, NULL));
}

void motes_tracks_release(const motes_allocator *allocator, motes_object *object) {
    while (object->tracks) {
        motes_track_release(allocator, motes_track_swap(object, object->tracks->property, NULL));
    }
}

motes_status motes_find_animatable_field(const motes_kind *kind, const char *field,
                                         const motes_property **property) {
    MOTES_REQUIRE(field);
    for (*property = kind->properties; (*property)->name; ++*property) {
        if (strcmp((*property)->name, field) == 0 && motes_property_takes_keys(*property)) {
            return MOTES_OK;
        }
    }
    return motes_refuse(kind->name, "field", "'%.100s' is not one that can be animated", field);
}

motes_status motes_check_keyframe(const motes_kind *kind, const motes_property *property,
                                  const motes_key *key, size_t place, double earliest) {
    const char *name = property->name;
    if (!(fabs(key->time) <= MOTES_HUGE) || key->time < earliest) {
        return motes_refuse(kind->name, name,
                            "has key %zu at time %g: times must be finite and in order", place,
                            key->time);
    }
    if (key->blend > MOTES_BLEND_HOLD) {
        return motes_refuse(kind->name, name, "has key %zu with an unknown blend", place);
    }
    /* No blend leads to or from an infinity. */
    motes_property finite[2] = {*property, {0}};
    finite[0].max = fmin(finite[0].max, strcmp(name, "life") == 0 ? MOTES_MAX_LIFE : MOTES_HUGE);
    motes_any_def def;
    motes_track_store(property, key->value, &def);
    return motes_check_properties(kind->name, finite, &def);
}
