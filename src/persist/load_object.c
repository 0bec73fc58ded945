
#include "objects/agent.h"
#include "objects/effect.h"
#include "objects/kinds.h"
#include "objects/track_list.h"
#include "persist/load.h"
#include "step/emit/capacity.h"
#include "step/plan/keyframes.h"
#include "world/emitters.h"
#include "world/objects.h"
#include "world/rules/rules.h"
#include "world/state.h"

typedef struct saved_track {
    const motes_property *property;
    motes_layout layout;
    const char *keys;
    uint32_t count;
} saved_track;

static motes_status take_track(motes_bytes *from, const motes_kind *kind, saved_track *track) {
    motes_bytes body;
    char name[MOTES_FIELD_NAME_SIZE + 1] = "";
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_KEYS, &body));
    MOTES_TRY(motes_take(&body, name, MOTES_FIELD_NAME_SIZE));
    MOTES_TRY(motes_find_animatable_field(kind, name, &track->property));
    size_t count;
    MOTES_TRY(motes_take_layout(&body, motes_key_properties, &track->layout));
    MOTES_TRY(motes_count_rows(&track->layout, body, &count));
    if (count == 0 || count > MOTES_MAX_KEYS) {
        return motes_refuse(kind->name, track->property->name, "has %zu bytes of keys", body.left);
    }
    track->keys = body.at;
    track->count = (uint32_t)count;
    return MOTES_OK;
}

/* Walks keys that have been checked. */
static bool next_track(const motes_saved_object *saved, motes_bytes *rest, saved_track *track) {
    return rest->left > 0 &&
           take_track(rest, motes_kind_of(saved->stored->kind), track) == MOTES_OK;
}

static motes_status take_tracks(motes_bytes *from, const motes_kind *kind,
                                motes_saved_object *saved) {
    bool seen[MOTES_MOST_FIELDS] = {0};
    saved->keys = *from;
    while (motes_next_is(from, MOTES_SECTION_KEYS)) {
        saved_track track = {0};
        MOTES_TRY(take_track(from, kind, &track));
        const ptrdiff_t row = track.property - kind->properties;
        if (kind == &motes_instance_kind && track.count > MOTES_MOVE_KEYFRAMES) {
            return motes_refuse(kind->name, track.property->name, "has more keys than moves leave");
        }
        if (seen[row]) {
            return motes_refuse(kind->name, track.property->name, "has two sets of keys");
        }
        seen[row] = true;
        motes_key key = {.time = -INFINITY};
        for (uint32_t k = 0; k < track.count; k++) {
            double earliest = key.time;
            bool is_move = key.value[MOTES_SPEED_SCALE] > 0;
            motes_read_row(&track.layout, track.keys, k, &key);
            MOTES_TRY(motes_check_keyframe(kind, track.property, &key, k, earliest));
            MOTES_TRY(motes_check_range(
                kind->name, track.property->name, key.value[MOTES_SPEED_SCALE],
                is_move ? MOTES_LEAST_SPEED_SCALE : 0, 1 / MOTES_LEAST_SPEED_SCALE));
        }
    }
    saved->keys.left -= from->left;
    return MOTES_OK;
}

/* Keys can leave a def that _set would refuse, such as one whose normal is passing through zero.
 * So whatever can take keys is held to its own range alone, and the rest is checked without it. */
static motes_any_def without_keyed_fields(const motes_kind *kind, const motes_any_def *def) {
    motes_any_def rest = *def;
    for (const motes_property *field = kind->properties; field->name; field++) {
        if (motes_property_takes_keys(field)) {
            memcpy((char *)&rest + field->offset, (const char *)kind->defaults + field->offset,
                   field->size);
        }
    }
    return rest;
}

static motes_status check_components(const motes_world *view, const motes_saved_object *saved) {
    const motes_emitter_state *emitter = &saved->record.emitter;
    const uint64_t relied_on = MOTES_COMPONENT_BIT(MOTES_C_EXPIRY) |
                               MOTES_COMPONENT_BIT(MOTES_C_LAST_DT) |
                               MOTES_COMPONENT_BIT(MOTES_C_INSTANCE);
    uint64_t needed = motes_components_for(view, emitter, &emitter->def, false) & relied_on;
    needed |= emitter->def.events & MOTES_EVENT_COLLISION ? MOTES_WITH_IMPACTS : 0;
    needed |= motes_agent_components(&emitter->def.agent);
    needed |= emitter->rules ? emitter->rules->components & ~MOTES_BASE_COMPONENTS : 0;
    saved_track track;
    for (motes_bytes rest = saved->keys; next_track(saved, &rest, &track);) {
        if (track.property->offset == offsetof(motes_emitter_def, life)) {
            needed |= MOTES_COMPONENT_BIT(MOTES_C_EXPIRY);
        }
    }
    return needed & ~saved->particles.components
               ? motes_refuse("emitter", "components", "are fewer than its def needs")
               : MOTES_OK;
}

static motes_status take_emitter(motes_bytes *from, const motes_world *view,
                                 const motes_emitter_def *rest, motes_saved_object *saved) {
    motes_emitter_state *emitter = &saved->record.emitter;
    MOTES_TRY(motes_emitter_check(view, emitter, rest, &emitter->geometry, &emitter->parent));
    emitter->rules = motes_rules_of(view, rest);
    emitter->route =
        motes_agent_route(&view->context.objects[MOTES_GEOMETRIES], &emitter->def.agent);
    emitter->effect =
        (motes_effect_record *)motes_object_lookup(&view->context, MOTES_EFFECTS, rest->effect.id);
    if ((rest->effect.id != 0) != (emitter->effect != NULL) ||
        (rest->effect.id != 0) != ((emitter->object.id & MOTES_LISTED_LAST) != 0)) {
        return motes_refuse("emitter", "effect",
                            "is not one that is stored, or does not fit its handle");
    }
    if (!isinf(emitter->def.life.min)) {
        MOTES_TRY(motes_check_range("emitter", "life", emitter->def.life.max, 0, MOTES_MAX_LIFE));
    }
    MOTES_TRY(motes_restart_clock(view, emitter->def.time_scale, &emitter->emission.clock));
    emitter->ages_clamped_at = motes_clock_ticks(&emitter->emission.clock, view->context.steps);
    MOTES_TRY(motes_take_particles(from, &saved->particles));
    saved->particles.components |=
        motes_progress_components(&emitter->def.agent, view->context.navigation != NULL);
    if (emitter->def.agent.type != MOTES_AGENT_NONE) {
        emitter->def.agent.speed = motes_agent_speed(&emitter->def.agent);
    }
    return check_components(view, saved);
}

motes_status motes_take_object(motes_bytes *from, motes_world *view,
                               const motes_stored_kind *stored, motes_saved_object *saved) {
    const motes_kind *kind = motes_kind_of(stored->kind);
    motes_object *object = memset(&saved->record, 0, sizeof saved->record);
    saved->stored = stored;
    motes_any_def def;
    MOTES_TRY(motes_take(from, &object->id, sizeof object->id));
    MOTES_TRY(motes_take_def(from, kind->properties, &def, kind->def_size));
    MOTES_TRY(motes_check_properties(kind->name, kind->properties, &def));
    motes_any_def rest = without_keyed_fields(kind, &def);
    const motes_object_list *geometries = &view->context.objects[MOTES_GEOMETRIES];
    if (stored->kind == MOTES_FORCES) {
        MOTES_TRY(motes_check_force_def(geometries, &rest.force, &saved->record.force.grid));
    } else if (stored->kind == MOTES_COLLIDERS) {
        MOTES_TRY(
            motes_check_collider_def(geometries, &rest.collider, &saved->record.collider.mesh));
    } else if (stored->kind == MOTES_PARAMETERS) {
        MOTES_TRY(
            motes_check_parameter_def(geometries, &def.parameter, &saved->record.parameter.grid));
    }
    memcpy(object + 1, &def, kind->def_size);

    MOTES_TRY(motes_take_state(from, stored->state, object));
    MOTES_TRY(take_tracks(from, kind, saved));
    if (stored->kind == MOTES_EMITTERS) {
        MOTES_TRY(take_emitter(from, view, &rest.emitter, saved));
    } else if (stored->kind == MOTES_PARAMETERS) {
        MOTES_TRY(motes_take_own_values(from, &saved->own_values));
    }
    return motes_take_end(from);
}

static uint64_t least_slots(const motes_saved_object *saved) {
    uint64_t capacity = saved->record.emitter.capacity;
    return capacity > saved->particles.count ? capacity : saved->particles.count;
}

bool motes_object_fits(const motes_saved_object *saved, const motes_object *object) {
    saved_track track;
    for (motes_bytes rest = saved->keys; next_track(saved, &rest, &track);) {
        const motes_track *live = motes_track_of(object, track.property->offset);
        if (!live || live->capacity < track.count) {
            return false;
        }
    }
    if (saved->stored->kind == MOTES_PARAMETERS) {
        const motes_parameter_record *live = (const motes_parameter_record *)object;
        return motes_is_same_parameter(&live->def, &saved->record.parameter.def) &&
               live->own_capacity >= saved->own_values.slots;
    }
    return saved->stored->kind != MOTES_EMITTERS ||
           motes_pool_fits(&((const motes_emitter_state *)object)->pool, least_slots(saved),
                           saved->particles.components);
}

motes_status motes_object_provide(motes_world *view, const motes_saved_object *saved,
                                  motes_object *object) {
    saved_track track;
    for (motes_bytes rest = saved->keys; next_track(saved, &rest, &track);) {
        if (!motes_track_provide(&view->context.allocator, object, track.property, track.count)) {
            return MOTES_ERROR_MEMORY;
        }
    }
    if (saved->stored->kind == MOTES_PARAMETERS) {
        motes_parameter_record *parameter = (motes_parameter_record *)object;
        parameter->def = saved->record.parameter.def; /* for the rules that are compiled next */
        return motes_parameter_reserve(parameter, &view->context.allocator,
                                       saved->own_values.slots);
    }
    if (saved->stored->kind != MOTES_EMITTERS) {
        return MOTES_OK;
    }
    motes_emitter_state *emitter = (motes_emitter_state *)object;
    emitter->immediate_count = saved->record.emitter.immediate_count;
    emitter->emission.scheduled = object->tracks != NULL;
    return motes_provide(&view->context, emitter, &saved->record.emitter.def, least_slots(saved),
                         saved->particles.components);
}

void motes_fill_tracks(motes_world *view, const motes_saved_object *saved, motes_object *object) {
    for (motes_track *live = object->tracks, *next; live; live = next) {
        next = live->next;
        saved_track track;
        live->count = 0;
        for (motes_bytes rest = saved->keys; next_track(saved, &rest, &track);) {
            if (track.property == live->property) {
                for (; live->count < track.count; live->count++) {
                    motes_read_row(&track.layout, track.keys, live->count,
                                   &live->keys[live->count]);
                }
            }
        }
        if (live->count == 0) {
            motes_track_drop(&view->context.allocator, object, live->property);
        }
    }
    view->context.animated |= object->tracks != NULL;
}

void motes_fill_object(motes_world *view, motes_saved_object *saved, motes_object *object) {
    const motes_kind_number kind = saved->stored->kind;
    saved->record.object.tracks = object->tracks;
    saved->record.object.move_storage = object->move_storage;
    if (saved->stored->kind == MOTES_EMITTERS) {
        saved->record.emitter.pool = ((motes_emitter_state *)object)->pool;
        motes_fill_particles(&saved->particles, &saved->record.emitter.pool);
    } else if (saved->stored->kind == MOTES_FORCES) {
        saved->record.force.callback = ((motes_force_record *)object)->callback;
        saved->record.force.user = ((motes_force_record *)object)->user;
    } else if (saved->stored->kind == MOTES_PARAMETERS) {
        saved->record.parameter.own = ((motes_parameter_record *)object)->own;
        saved->record.parameter.own_capacity = ((motes_parameter_record *)object)->own_capacity;
        motes_fill_own_values(&saved->own_values, &saved->record.parameter);
    }
    memcpy(object, &saved->record, motes_record_size(kind));
    motes_fill_tracks(view, saved, object);
    if (kind == MOTES_EMITTERS) {
        motes_emitter_state *emitter = (motes_emitter_state *)object;
        emitter->parent =
            emitter->parent && emitter->parent->effect == emitter->effect ? emitter->parent : NULL;
        motes_join_parent(emitter);
        if (emitter->effect) {
            motes_join_effect(emitter);
        }
    }
    motes_tables_append(&view->context.tables, kind, object);
    motes_refresh(&view->context, kind, object);
}
