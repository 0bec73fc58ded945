#include "world/animate.h"

#include "base/float_mode.h"
#include "objects/kinds.h"
#include "objects/track_list.h"
#include "step/plan/keyframes.h"
#include "world/emitters.h"
#include "world/log/writer.h"
#include "world/opening.h"
#include "world/state.h"
#include "world/stuck.h"

/* One field's new keyframes. */
typedef struct change {
    const char *field;
    const motes_key *keys;
    size_t count;
    const motes_property *property;
    motes_track *track; /* the new one, and after the swap the old one */
} change;

static motes_status check_keyframes(const motes_kind *kind, const change *c) {
    if (c->count > MOTES_MAX_KEYS || (c->count > 0 && !c->keys)) {
        return motes_refuse(kind->name, c->property->name, "needs an array of at most %u keys",
                            MOTES_MAX_KEYS);
    }
    for (size_t k = 0; k < c->count; k++) {
        MOTES_TRY(motes_check_keyframe(kind, c->property, &c->keys[k], k,
                                       k > 0 ? c->keys[k - 1].time : -INFINITY));
    }
    return MOTES_OK;
}

static motes_status make_track(motes_world *world, const motes_kind *kind, change *c) {
    MOTES_TRY(motes_find_animatable_field(kind, c->field, &c->property));
    MOTES_TRY(check_keyframes(kind, c));
    if (c->count == 0) {
        return MOTES_OK;
    }
    c->track = motes_track_new(&world->context.allocator, c->property, (uint32_t)c->count);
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
    if ((object->id & MOTES_LISTED_LAST) &&
        c->property->offset == offsetof(motes_emitter_def, time_scale)) {
        return motes_refuse("emitter", "time_scale",
                            "cannot have keyframes in an effect: change an instance's instead");
    }
    const motes_collider_def before = motes_note_pose(world, object->id);
    motes_animation_rebase(&world->context, kind, object);
    c->track = motes_track_swap(object, c->property, c->track);
    motes_status status = kind == MOTES_EMITTERS
                              ? motes_emitter_fit_keyframes(world, (motes_emitter_state *)object)
                              : MOTES_OK;
    if (status != MOTES_OK) {
        c->track = motes_track_swap(object, c->property, c->track);
        return status;
    }
    world->context.animated = true;
    motes_animation_apply(&world->context, kind, object);
    motes_carry_stuck(world, object->id, &before);
    motes_log_keys(world, object->id, c->property->name, c->keys, c->count);
    return kind == MOTES_EMITTERS ? motes_reopen_for(world, (motes_emitter_state *)object,
                                                     motes_track_of(object, c->property->offset))
                                  : MOTES_OK;
}

motes_status motes_find_animatable(const motes_world *world, uint64_t handle,
                                   motes_kind_number *kind, motes_object **object) {
    MOTES_REQUIRE(world);
    for (int k = 0; k <= MOTES_GEOMETRIES; k++) {
        *kind = k < MOTES_GEOMETRIES ? (motes_kind_number)k : MOTES_PARAMETERS;
        *object = motes_object_lookup(&world->context, *kind, handle);
        if (*object) {
            return MOTES_OK;
        }
    }
    motes_error_set(MOTES_ERROR_NOT_FOUND,
                    "this world has no emitter, force, collider or parameter with handle %llu",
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
    motes_track_release(&world->context.allocator, c.track);
    return status;
}
