/* Emitters, forces and colliders are all added, read, changed and removed in the same way. */
#ifndef MOTES_WORLD_OBJECTS_H
#define MOTES_WORLD_OBJECTS_H

#include "world/properties.h"

#include <motes/world.h>

/* These numbers are stored in replay logs. */
typedef enum motes_kind_number {
    MOTES_EMITTERS = 0,
    MOTES_FORCES = 1,
    MOTES_COLLIDERS = 2,
    MOTES_GEOMETRIES = 3,
    MOTES_KINDS
} motes_kind_number;

/* Every record begins with this, followed at once by its def. */
typedef struct motes_object {
    uint64_t id; /* 0 until it has been added */
    struct motes_track *tracks;
} motes_object;

/* In order of creation, and so of id. */
typedef struct motes_object_list {
    motes_object **items;
    uint32_t count, room;
    uint32_t skipped; /* places in its memory before `items`, left by removals near the front */
} motes_object_list;

typedef struct motes_kind {
    const char *name, *def_name;
    size_t def_size, record_size;
    const void *defaults;
    const motes_property *properties;
    /* Stores `def` in the record, which is zeroed or holds the old one, after checking what the
     * table cannot. On failure nothing may have changed. */
    motes_status (*apply)(motes_world *world, motes_object *object, const void *def);
    /* Finishes a new record, which is now the last in its list. If it fails, the record is removed,
     * and nothing else may have changed. May be null. */
    motes_status (*open)(motes_world *world, motes_object *object);
    /* Gives the def as it is now, if the stored one is not. May be null. */
    void (*present)(const motes_world *world, const motes_object *object, void *def);
    /* Takes up values that keys have written into its def. It cannot fail. May be null. */
    void (*refresh)(motes_world *world, motes_object *object);
    void (*release)(motes_world *world, motes_object *object); /* may be null */
} motes_kind;

extern const motes_kind motes_emitter_kind, motes_force_kind, motes_collider_kind,
    motes_geometry_kind;

const motes_kind *motes_kind_of(motes_kind_number kind);

/* The place in its list of the object with this handle, or else of the next. */
uint32_t motes_object_place(const motes_world *world, motes_kind_number kind, uint64_t id);

/* Null if there is none. */
motes_object *motes_object_lookup(const motes_world *world, motes_kind_number kind, uint64_t id);

/* Null, with an error message for MOTES_ERROR_NOT_FOUND, if there is none. */
motes_object *motes_object_find(const motes_world *world, motes_kind_number kind, uint64_t id);

/* The bytes of a record, with the room for a host's moves that follows it. */
size_t motes_object_size(motes_kind_number kind);

/* A zeroed record that is in no list; null if there is no memory. */
motes_object *motes_object_new(const motes_world *world, motes_kind_number kind);
void motes_object_release(motes_world *world, motes_kind_number kind, motes_object *object);

/* Moves the list to new items with room for one more. The old ones are the caller's to release. */
motes_status motes_object_list_copy(const motes_world *world, motes_kind_number kind,
                                    motes_object_list *list);

void motes_object_list_release(const motes_world *world, const motes_object_list *list);

motes_status motes_object_add(motes_world *world, motes_kind_number kind, const void *def,
                              uint64_t *id);
motes_status motes_object_get(const motes_world *world, motes_kind_number kind, uint64_t id,
                              void *def);
motes_status motes_object_set(motes_world *world, motes_kind_number kind, uint64_t id,
                              const void *def);
motes_status motes_object_remove(motes_world *world, motes_kind_number kind, uint64_t id);
void motes_objects_release(motes_world *world);

#endif
