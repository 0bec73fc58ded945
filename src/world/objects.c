#include "world/objects.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/memory.h"
#include "platform/sized.h"
#include "world/anchor.h"
#include "world/animation.h"
#include "world/journal.h"
#include "world/links.h"
#include "world/state.h"

enum {
    MAX_OBJECTS = 1 << 20
};

static const motes_kind *const kinds[MOTES_KINDS] = {&motes_emitter_kind, &motes_force_kind,
                                                     &motes_collider_kind, &motes_geometry_kind};

uint32_t motes_object_place(const motes_world *world, motes_kind_number kind, uint64_t id) {
    const motes_object_list *list = &world->objects[kind];
    uint32_t low = 0, high = list->count;
    /* Objects that were added one after another have handles that count up. */
    const uint64_t guess = high > 0 ? id - list->items[0]->id : 0;
    if (guess < high && list->items[guess]->id == id) {
        return (uint32_t)guess;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const motes_kind *motes_kind_of(motes_kind_number kind) {
    return kinds[kind];
}

motes_object *motes_object_lookup(const motes_world *world, motes_kind_number kind, uint64_t id) {
    const motes_object_list *list = &world->objects[kind];
    uint32_t place = motes_object_place(world, kind, id);
    return place < list->count && list->items[place]->id == id ? list->items[place] : NULL;
}

motes_object *motes_object_find(const motes_world *world, motes_kind_number kind, uint64_t id) {
    motes_object *object = motes_object_lookup(world, kind, id);
    if (object) {
        return object;
    }
    motes_error_set(MOTES_ERROR_NOT_FOUND, "this world has no %s with handle %llu",
                    kinds[kind]->name, (unsigned long long)id);
    return NULL;
}

motes_status motes_object_list_copy(const motes_world *world, motes_kind_number kind,
                                    motes_object_list *list) {
    if (list->count == MAX_OBJECTS) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "a world holds at most %d %ss", MAX_OBJECTS,
                               kinds[kind]->name);
    }
    uint32_t room = 8;
    while (room <= list->count + list->count / 2 && room < MAX_OBJECTS) {
        room *= 2;
    }
    motes_object **items =
        motes_allocate(&world->allocator, room, sizeof(motes_object *), "a list");
    if (!items) {
        return MOTES_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
    }
    list->items = items;
    list->room = room;
    list->skipped = 0;
    return MOTES_OK;
}

void motes_object_list_release(const motes_world *world, const motes_object_list *list) {
    if (list->items) {
        motes_release(&world->allocator, list->items - list->skipped, list->room + list->skipped,
                      sizeof(motes_object *));
    }
}

static motes_status make_room(motes_world *world, motes_kind_number kind) {
    motes_object_list before = world->objects[kind];
    if (before.count == before.room) {
        MOTES_TRY(motes_object_list_copy(world, kind, &world->objects[kind]));
        motes_object_list_release(world, &before);
    }
    return MOTES_OK;
}

static void present_def(const motes_world *world, const motes_kind *kind,
                        const motes_object *object, motes_any_def *def) {
    memcpy(def, object + 1, kind->def_size);
    if (kind->present) {
        motes_float_mode host_mode = motes_float_mode_enter();
        kind->present(world, object, def);
        motes_float_mode_leave(host_mode);
    }
}

static motes_status check_and_apply(motes_world *world, const motes_kind *kind,
                                    motes_object *object, const void *given) {
    motes_any_def def;
    memcpy(&def, kind->defaults, kind->def_size);
    MOTES_TRY(motes_sized_read(kind->def_name, &def, kind->def_size, given));
    MOTES_TRY(motes_check_properties(kind->name, kind->properties, &def));
    if (!object->tracks) {
        return kind->apply(world, object, &def);
    }
    motes_any_def old_def;
    present_def(world, kind, object, &old_def);
    MOTES_TRY(kind->apply(world, object, &def));
    motes_tracks_drop_changed(world, object, &old_def, &def);
    kind->refresh(world, object);
    return MOTES_OK;
}

static motes_status define(motes_world *world, motes_kind_number kind, motes_object *object,
                           const void *given) {
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = check_and_apply(world, kinds[kind], object, given);
    motes_float_mode_leave(host_mode);
    world->revision += status == MOTES_OK && kind != MOTES_EMITTERS;
    return status;
}

size_t motes_object_size(motes_kind_number kind) {
    return kinds[kind]->record_size + (kind == MOTES_GEOMETRIES ? 0 : 2 * sizeof(motes_move_room));
}

motes_object *motes_object_new(const motes_world *world, motes_kind_number kind) {
    motes_object *object =
        motes_allocate(&world->allocator, 1, motes_object_size(kind), kinds[kind]->def_name);
    return object ? memset(object, 0, kinds[kind]->record_size) : NULL;
}

void motes_object_release(motes_world *world, motes_kind_number kind, motes_object *object) {
    motes_tracks_release(world, object);
    if (kinds[kind]->release) {
        kinds[kind]->release(world, object);
    }
    motes_release(&world->allocator, object, 1, motes_object_size(kind));
}

static motes_status enlist(motes_world *world, motes_kind_number kind, motes_object *object) {
    motes_object_list *list = &world->objects[kind];
    /* Anchors keep a handle's low word, and need two values of it for themselves. */
    object->id = world->last_handle + ((uint32_t)world->last_handle == UINT32_MAX - 1 ? 3 : 1);
    list->items[list->count++] = object;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = kinds[kind]->open ? kinds[kind]->open(world, object) : MOTES_OK;
    motes_float_mode_leave(host_mode);
    if (status != MOTES_OK) {
        list->count--;
        object->id = 0;
        return status;
    }
    world->last_handle = object->id;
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
        motes_journal_geometry(world, object);
    } else {
        motes_journal_define(world, kind, 0, object + 1, kinds[kind]->def_size);
    }
    if (id) {
        *id = object->id;
    }
    return MOTES_OK;
}

motes_status motes_object_get(const motes_world *world, motes_kind_number kind, uint64_t id,
                              void *def) {
    MOTES_REQUIRE(world);
    const motes_object *object = motes_object_find(world, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_any_def present;
    present_def(world, kinds[kind], object, &present);
    return motes_sized_write(kinds[kind]->def_name, def, &present, kinds[kind]->def_size);
}

motes_status motes_object_set(motes_world *world, motes_kind_number kind, uint64_t id,
                              const void *def) {
    MOTES_REQUIRE(world);
    motes_object *object = motes_object_find(world, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    const motes_collider_def before = motes_note_pose(world, id);
    MOTES_TRY(define(world, kind, object, def));
    motes_carry_anchors(world, id, &before);
    motes_journal_define(world, kind, id, object + 1, kinds[kind]->def_size);
    return MOTES_OK;
}

motes_status motes_object_remove(motes_world *world, motes_kind_number kind, uint64_t id) {
    MOTES_REQUIRE(world);
    motes_object *object = motes_object_find(world, kind, id);
    if (!object) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_object_list *list = &world->objects[kind];
    uint32_t place = motes_object_place(world, kind, id);
    list->count--;
    if (place < list->count / 2) {
        memmove(list->items + 1, list->items, place * sizeof(motes_object *));
        list->items++;
        list->room--;
        list->skipped++;
    } else {
        memmove(list->items + place, list->items + place + 1,
                (list->count - place) * sizeof(motes_object *));
    }
    const bool linked =
        kind == MOTES_EMITTERS && motes_may_be_linked(world, (motes_source *)object);
    motes_object_release(world, kind, object);
    world->revision += kind != MOTES_EMITTERS;
    if (linked) {
        motes_links_mourn(world);
    }
    motes_journal_remove(world, kind, id);
    return MOTES_OK;
}

void motes_objects_release(motes_world *world) {
    for (int kind = 0; kind < MOTES_KINDS; kind++) {
        motes_object_list *list = &world->objects[kind];
        while (list->count > 0) {
            motes_object_release(world, (motes_kind_number)kind, list->items[--list->count]);
        }
        motes_object_list_release(world, list);
    }
}
