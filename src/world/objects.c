#include "world/objects.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "geometry/parts.h"
#include "objects/kinds.h"
#include "objects/track_list.h"
#include "step/effects/population.h"
#include "step/emit/capacity.h"
#include "step/plan/keyframes.h"
#include "step/solve/linked.h"
#include "world/emitters.h"
#include "world/log/writer.h"
#include "world/rules/parameters.h"
#include "world/rules/rules.h"
#include "world/state.h"
#include "world/stuck.h"

static motes_status apply_force(motes_world *world, motes_object *object, const void *given) {
    const motes_force_def *def = given;
    motes_force_record *force = (motes_force_record *)object;
    const motes_geometry_record *grid;
    MOTES_TRY(motes_check_force_def(&world->context.objects[MOTES_GEOMETRIES], def, &grid));
    if (object->id != 0
            ? def->effect.id != force->def.effect.id
            : def->effect.id != 0 &&
                  !motes_object_lookup(&world->context, MOTES_EFFECTS, def->effect.id)) {
        return motes_refuse("force", "effect",
                            "must be an effect of this world, and cannot be changed");
    }
    if (object->id != 0 && def->effect.id == 0 && def->evolution != force->def.evolution) {
        motes_force_rebase(force, motes_world_time(&world->context));
    }
    force->def = *def;
    force->grid = grid;
    return MOTES_OK;
}

static motes_status apply_collider(motes_world *world, motes_object *object, const void *given) {
    const motes_collider_def *def = given;
    const motes_mesh *mesh;
    MOTES_TRY(motes_check_collider_def(&world->context.objects[MOTES_GEOMETRIES], def, &mesh));
    const uint64_t needs = motes_collider_components(def, mesh);
    for (uint32_t e = 0; needs != 0 && e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(&world->context, e);
        if (emitter->def.layers & def->layers) {
            MOTES_TRY(
                motes_provide(&world->context, emitter, &emitter->def, emitter->capacity, needs));
        }
    }
    motes_collider_record *collider = (motes_collider_record *)object;
    collider->def = *def;
    collider->pose_time = motes_world_time(&world->context);
    collider->mesh = mesh;
    collider->baked = 0;
    return MOTES_OK;
}

static motes_status apply_effect(motes_world *world, motes_object *object, const void *def) {
    ((motes_effect_record *)object)->def = *(const motes_effect_def *)def;
    return motes_refuse_shard(&world->context, "effects");
}

static motes_status apply_geometry(motes_world *world, motes_object *object, const void *def) {
    return motes_geometry_build((motes_geometry_record *)object, def, &world->context.allocator);
}

static void release_geometry(motes_world *world, motes_object *object) {
    motes_geometry_release((motes_geometry_record *)object, &world->context.allocator);
}

static const struct lifecycle {
    size_t record_size;
    /* Stores `def` in the record, which is zeroed or holds the old one, after checking what the
     * table of properties cannot. On failure nothing may have changed. */
    motes_status (*apply)(motes_world *world, motes_object *object, const void *def);
    /* Finishes a new record, which is now the last in its list. If it fails, the record is removed,
     * and nothing else may have changed. May be null. */
    motes_status (*open)(motes_world *world, motes_object *object);
    void (*release)(motes_world *world, motes_object *object); /* may be null */
} lifecycles[MOTES_KINDS] = {
    [MOTES_EMITTERS] = {sizeof(motes_emitter_state), motes_emitter_apply, motes_emitter_open,
                        motes_emitter_release},
    [MOTES_FORCES] = {sizeof(motes_force_record), .apply = apply_force},
    [MOTES_COLLIDERS] = {sizeof(motes_collider_record), .apply = apply_collider},
    [MOTES_GEOMETRIES] = {sizeof(motes_geometry_record), apply_geometry,
                          .release = release_geometry},
    [MOTES_EFFECTS] = {sizeof(motes_effect_record), .apply = apply_effect},
    [MOTES_PARAMETERS] = {sizeof(motes_parameter_record), motes_parameter_apply,
                          .release = motes_parameter_drop},
    [MOTES_RULES] = {sizeof(motes_rules_record), motes_rules_apply,
                     .release = motes_rules_release}};

static motes_status make_room(motes_world *world, motes_kind_number kind) {
    motes_object_list before = world->context.objects[kind];
    if (before.count == before.capacity) {
        MOTES_TRY(motes_object_list_copy(&world->context.objects[kind], &world->context.allocator,
                                         motes_kind_of(kind)->name));
        motes_object_list_release(&before, &world->context.allocator);
    }
    /* A host may add and remove for ever without stepping. */
    motes_tables *tables = &world->context.tables;
    if (2 * (tables->forces.vacant + tables->colliders.vacant) >
        tables->forces.count + tables->colliders.count) {
        motes_tables_pack(tables);
        world->context.revision++;
    }
    return motes_tables_reserve(tables, &world->context.allocator,
                                tables->forces.count + (kind == MOTES_FORCES),
                                tables->colliders.count + (kind == MOTES_COLLIDERS));
}

/* A collider's def holds the pose from which its velocities count, and not the present one. */
static void present_def(const motes_world *world, motes_kind_number kind,
                        const motes_object *object, motes_any_def *def) {
    memcpy(def, object + 1, motes_kind_of(kind)->def_size);
    if (kind == MOTES_COLLIDERS) {
        def->collider = motes_note_pose(world, object->id);
    } else if (kind == MOTES_PARAMETERS) {
        motes_float_mode host_mode = motes_float_mode_enter();
        motes_tracks_write(object, motes_world_time(&world->context), def);
        motes_float_mode_leave(host_mode);
    }
}

static motes_status check_and_apply(motes_world *world, motes_kind_number number,
                                    motes_object *object, const void *given) {
    const motes_kind *kind = motes_kind_of(number);
    motes_any_def def, old_def;
    MOTES_TRY(motes_sized_read(kind->def_name, &def, kind->def_size, given));
    MOTES_TRY(motes_check_properties(kind->name, kind->properties, &def));
    if (object->tracks) {
        present_def(world, number, object, &old_def);
    }
    MOTES_TRY(lifecycles[number].apply(world, object, &def));
    motes_tracks_drop_changed(&world->context.allocator, object, &old_def, &def);
    if (object->id != 0) {
        motes_refresh(&world->context, number, object);
    }
    return MOTES_OK;
}

static motes_status define(motes_world *world, motes_kind_number kind, motes_object *object,
                           const void *given) {
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = check_and_apply(world, kind, object, given);
    motes_float_mode_leave(host_mode);

    return status;
}

size_t motes_record_size(motes_kind_number kind) {
    return lifecycles[kind].record_size;
}

size_t motes_object_size(motes_kind_number kind) {
    return lifecycles[kind].record_size +
           (kind >= MOTES_GEOMETRIES ? 0 : 2 * sizeof(motes_move_storage));
}

motes_object *motes_object_new(const motes_world *world, motes_kind_number kind) {
    motes_object *object = motes_allocate(&world->context.allocator, 1, motes_object_size(kind),
                                          motes_kind_of(kind)->def_name);
    if (object) {
        memset(object, 0, lifecycles[kind].record_size);
        object->move_storage = (void *)((char *)object + lifecycles[kind].record_size);
    }
    return object;
}

void motes_object_release(motes_world *world, motes_kind_number kind, motes_object *object) {
    motes_tracks_release(&world->context.allocator, object);
    if (lifecycles[kind].release) {
        lifecycles[kind].release(world, object);
    }
    motes_release(&world->context.allocator, object, 1, motes_object_size(kind));
}

static motes_status enlist(motes_world *world, motes_kind_number kind, motes_object *object) {
    motes_object_list *list = &world->context.objects[kind];
    /* A stuck particle keeps its collider's low word, so handles skip 0 and MOTES_STUCK_KILLED
     * there. */
    const uint64_t handle =
        world->last_handle + ((uint32_t)world->last_handle == UINT32_MAX - 1 ? 3 : 1);
    const bool is_listed_last = kind == MOTES_EMITTERS && ((motes_emitter_state *)object)->effect;
    object->id = handle | (is_listed_last ? MOTES_LISTED_LAST : 0);
    motes_list_insert(list, object);
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_tables_append(&world->context.tables, kind, object);
    motes_refresh(&world->context, kind, object);
    motes_status status = lifecycles[kind].open ? lifecycles[kind].open(world, object) : MOTES_OK;
    motes_float_mode_leave(host_mode);
    if (status != MOTES_OK) {
        motes_list_remove(list, motes_list_place(list, object->id));
        object->id = 0;
        return status;
    }
    world->last_handle = handle;
    return MOTES_OK;
}

motes_status motes_object_add(motes_world *world, motes_kind_number kind, const void *def,
                              uint64_t *id) {
    MOTES_REQUIRE(world);
    MOTES_TRY(make_room(world, kind));
    motes_object *object = motes_object_new(world, kind);
    if (!object) {
        return MOTES_ERROR_MEMORY;
    }
    motes_status status = define(world, kind, object, def);
    status = status == MOTES_OK ? enlist(world, kind, object) : status;
    if (status != MOTES_OK) {
        motes_object_release(world, kind, object);
        return status;
    }
    if (kind == MOTES_GEOMETRIES) {
        motes_log_geometry(world, object);
    } else if (kind == MOTES_RULES) {
        motes_log_rules(world, (const motes_rules_record *)object);
    } else {
        motes_log_define(world, kind, 0, object + 1);
    }
    if (id) {
        *id = object->id;
    }
    return MOTES_OK;
}

motes_status motes_object_get(const motes_world *world, motes_kind_number kind, uint64_t id,
                              void *def) {
    MOTES_REQUIRE(world);
    const motes_object *object = motes_object_find(&world->context, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_any_def present;
    present_def(world, kind, object, &present);
    return motes_sized_write(motes_kind_of(kind)->def_name, def, &present,
                             motes_kind_of(kind)->def_size);
}

motes_status motes_object_set(motes_world *world, motes_kind_number kind, uint64_t id,
                              const void *def) {
    MOTES_REQUIRE(world);
    motes_object *object = motes_object_find(&world->context, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    const motes_collider_def before = motes_note_pose(world, id);
    MOTES_TRY(define(world, kind, object, def));
    motes_carry_stuck(world, id, &before);
    motes_log_define(world, kind, id, object + 1);
    return MOTES_OK;
}

motes_status motes_object_remove(motes_world *world, motes_kind_number kind, uint64_t id) {
    MOTES_REQUIRE(world);
    motes_object *object = motes_object_find(&world->context, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_list_remove(&world->context.objects[kind], motes_object_place(&world->context, kind, id));
    motes_tables_vacate(&world->context.tables, kind, object);
    if (kind == MOTES_COLLIDERS) {
        motes_release_stuck(world, id);
    }
    if (kind == MOTES_EMITTERS && ((motes_emitter_state *)object)->effect) {
        motes_uncount_pool(&world->context.instances, &((motes_emitter_state *)object)->pool);
        motes_leave_effect((motes_emitter_state *)object);
    }
    const bool linked = kind == MOTES_EMITTERS &&
                        motes_may_be_linked(&world->context, (motes_emitter_state *)object);
    motes_object_release(world, kind, object);
    world->context.revision += kind != MOTES_EMITTERS && kind < MOTES_PARAMETERS;
    if (linked) {
        motes_links_drop_dead(&world->context);
    }
    motes_log_remove(world, kind, id);
    return MOTES_OK;
}

void motes_objects_release(motes_world *world) {
    for (int kind = 0; kind < MOTES_KINDS; kind++) {
        motes_object_list *list = &world->context.objects[kind];
        while (list->count > 0) {
            motes_object_release(world, (motes_kind_number)kind, list->items[--list->count]);
        }
        motes_object_list_release(list, &world->context.allocator);
    }
    motes_instances_release(&world->context.instances, &world->context.allocator);
    motes_tables_release(&world->context.tables, &world->context.allocator);
}
