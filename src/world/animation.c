#include "world/animation.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/memory.h"
#include "world/anchor.h"
#include "world/journal.h"
#include "world/opening.h"
#include "world/state.h"
#include "world/surface.h"
#include "world/track.h"

static size_t track_size(size_t keys) {
    return sizeof(motes_track) + keys * sizeof(motes_key);
}

static motes_track *new_track(motes_world *world, const motes_property *property, uint32_t count) {
    motes_track *track = motes_allocate(&world->allocator, 1, track_size(count), "keys");
    if (track) {
        *track = (motes_track){NULL, property, count, count, false, (motes_key *)(track + 1)};
    }
    return track;
}

static void release_track(motes_world *world, motes_track *track) {
    if (track && !track->built_in) {
        motes_release(&world->allocator, track, 1, track_size(track->room));
    }
}

/* Puts `track`, which may be null, in the place of the field's present one, and returns that. */
static motes_track *swap_track(motes_object *object, const motes_property *property,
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

void motes_tracks_drop_changed(motes_world *world, motes_object *object, const void *old_def,
                               const void *def) {
    for (motes_track *track = object->tracks, *next; track; track = next) {
        const motes_property *field = track->property;
        next = track->next;
        if (memcmp((const char *)old_def + field->offset, (const char *)def + field->offset,
                   field->size) != 0) {
            release_track(world, swap_track(object, field, NULL));
        }
    }
}

motes_track *motes_track_provide(motes_world *world, motes_kind_number kind, motes_object *object,
                                 const motes_property *property, uint32_t count) {
    bool turns = strcmp(property->name, "rotation") == 0;
    if (count > MOTES_MOVE_KEYS || !(turns || strcmp(property->name, "position") == 0)) {
        motes_track *track = new_track(world, property, count);
        release_track(world, track ? swap_track(object, property, track) : NULL);
        return track;
    }
    motes_move_room *rooms = (void *)((char *)object + motes_kind_of(kind)->record_size);
    motes_move_room *room = &rooms[turns];
    motes_track_drop(world, object, property);
    room->track = (motes_track){NULL, property, count, MOTES_MOVE_KEYS, true, room->keys};
    swap_track(object, property, &room->track);
    return &room->track;
}

void motes_track_drop(motes_world *world, motes_object *object, const motes_property *property) {
    release_track(world, swap_track(object, property, NULL));
}

void motes_tracks_release(motes_world *world, motes_object *object) {
    while (object->tracks) {
        release_track(world, swap_track(object, object->tracks->property, NULL));
    }
}

void motes_animation_rebase(motes_world *world, motes_kind_number kind, motes_object *object) {
    if (kind == MOTES_COLLIDERS) {
        motes_collider_record *collider = (motes_collider_record *)object;
        collider->def = motes_collider_def_at(collider, motes_world_time(world));
        collider->pose_time = motes_world_time(world);
    } else if (kind == MOTES_FORCES) {
        motes_force_rebase((motes_force_record *)object, motes_world_time(world));
    }
}

void motes_animation_show(motes_world *world, motes_kind_number kind, motes_object *object) {
    motes_tracks_write(object, motes_world_time(world), object + 1);
    motes_kind_of(kind)->refresh(world, object);
    world->revision += kind != MOTES_EMITTERS;
}

void motes_animation_catch_up(motes_world *world, double since) {
    for (int kind = 0; world->animated && kind < MOTES_GEOMETRIES; kind++) {
        for (uint32_t i = 0; i < motes_count_of(world, (motes_kind_number)kind); i++) {
            motes_object *object = world->objects[kind].items[i];
            if (motes_tracks_go_on(object, since) ||
                (kind == MOTES_COLLIDERS &&
                 motes_collider_drifts(&motes_collider_at(world, i)->def))) {
                motes_animation_show(world, (motes_kind_number)kind, object);
            }
        }
    }
}

bool motes_animation_under_way(const motes_world *world) {
    if (!world->animated) {
        return false;
    }
    double now = motes_world_time(world);
    bool changing = false;
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        changing = changing || motes_collider_at(world, c)->changing;
    }
    for (uint32_t f = 0; f < motes_count_of(world, MOTES_FORCES); f++) {
        changing = changing || motes_tracks_go_on(&motes_force_at(world, f)->object, now);
    }
    /* An emitter's other keys matter only to its births, which look them up themselves. */
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_track *scale = motes_track_of(&motes_source_at(world, e)->object,
                                                  offsetof(motes_emitter_def, time_scale));
        changing = changing || (scale && scale->keys[scale->count - 1].time > now);
    }
    return changing;
}

/* One field's new keys. */
typedef struct change {
    const char *field;
    const motes_key *keys;
    size_t count;
    const motes_property *property;
    motes_track *track; /* the new one, and after the swap the old one */
} change;

motes_status motes_find_keyed(const motes_kind *kind, const char *field,
                              const motes_property **property) {
    MOTES_REQUIRE(field);
    for (*property = kind->properties; (*property)->name; ++*property) {
        if (strcmp((*property)->name, field) == 0 && motes_property_takes_keys(*property)) {
            return MOTES_OK;
        }
    }
    return motes_refuse(kind->name, "field", "'%.100s' is not one that can be animated", field);
}

motes_status motes_check_key(const motes_kind *kind, const motes_property *property,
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

static motes_status check_keys(const motes_kind *kind, const change *c) {
    if (c->count > MOTES_MAX_KEYS || (c->count > 0 && !c->keys)) {
        return motes_refuse(kind->name, c->property->name, "needs an array of at most %u keys",
                            MOTES_MAX_KEYS);
    }
    for (size_t k = 0; k < c->count; k++) {
        MOTES_TRY(motes_check_key(kind, c->property, &c->keys[k], k,
                                  k > 0 ? c->keys[k - 1].time : -INFINITY));
    }
    return MOTES_OK;
}

static motes_status make_track(motes_world *world, const motes_kind *kind, change *c) {
    MOTES_TRY(motes_find_keyed(kind, c->field, &c->property));
    MOTES_TRY(check_keys(kind, c));
    if (c->count == 0) {
        return MOTES_OK;
    }
    c->track = new_track(world, c->property, (uint32_t)c->count);
    if (!c->track) {
        return MOTES_ERROR_MEMORY;
    }
    size_t width = motes_track_width(c->property);
    for (size_t k = 0; k < c->count; k++) {
        c->track->keys[k] = (motes_key){.time = c->keys[k].time, .blend = c->keys[k].blend};
        memcpy(c->track->keys[k].value, c->keys[k].value, width * sizeof(float));
    }
    return MOTES_OK;
}

static motes_status change_track(motes_world *world, motes_kind_number kind, motes_object *object,
                                 change *c) {
    MOTES_TRY(make_track(world, motes_kind_of(kind), c));
    const motes_collider_def before = motes_note_pose(world, object->id);
    motes_animation_rebase(world, kind, object);
    c->track = swap_track(object, c->property, c->track);
    motes_status status =
        kind == MOTES_EMITTERS ? motes_emitter_fit_keys(world, (motes_source *)object) : MOTES_OK;
    if (status != MOTES_OK) {
        c->track = swap_track(object, c->property, c->track);
        return status;
    }
    world->animated = true;
    motes_animation_show(world, kind, object);
    motes_carry_anchors(world, object->id, &before);
    motes_journal_keys(world, object->id, c->property->name, c->keys, c->count);
    return kind == MOTES_EMITTERS ? motes_reopen_for(world, (motes_source *)object,
                                                     motes_track_of(object, c->property->offset))
                                  : MOTES_OK;
}

motes_status motes_find_animatable(const motes_world *world, uint64_t handle,
                                   motes_kind_number *kind, motes_object **object) {
    MOTES_REQUIRE(world);
    for (int k = 0; k < MOTES_GEOMETRIES; k++) {
        *kind = (motes_kind_number)k;
        *object = motes_object_lookup(world, *kind, handle);
        if (*object) {
            return MOTES_OK;
        }
    }
    motes_error_set(MOTES_ERROR_NOT_FOUND,
                    "this world has no emitter, force or collider with handle %llu",
                    (unsigned long long)handle);
    return MOTES_ERROR_NOT_FOUND;
}

motes_status motes_animate(motes_world *world, uint64_t handle, const char *field,
                           const motes_key *keys, size_t count) {
    motes_kind_number kind;
    motes_object *object;
    MOTES_TRY(motes_find_animatable(world, handle, &kind, &object));
    change c = {.field = field, .keys = keys, .count = count};
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = change_track(world, kind, object, &c);
    motes_float_mode_leave(host_mode);
    release_track(world, c.track);
    return status;
}
