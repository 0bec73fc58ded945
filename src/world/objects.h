/* Emitters, forces and colliders are all added, read, changed and removed in the same way. */
#ifndef MOTES_WORLD_OBJECTS_H
#define MOTES_WORLD_OBJECTS_H

#include "objects/object.h"

#include <motes/world.h>

/* The bytes of a record, with the room for a host's moves that follows it. */
size_t motes_object_size(motes_kind_number kind);

/* A zeroed record that is in no list; null if there is no memory. */
motes_object *motes_object_new(const motes_world *world, motes_kind_number kind);
void motes_object_release(motes_world *world, motes_kind_number kind, motes_object *object);

motes_status motes_object_add(motes_world *world, motes_kind_number kind, const void *def,
                              uint64_t *id);
motes_status motes_object_get(const motes_world *world, motes_kind_number kind, uint64_t id,
                              void *def);
motes_status motes_object_set(motes_world *world, motes_kind_number kind, uint64_t id,
                              const void *def);
motes_status motes_object_remove(motes_world *world, motes_kind_number kind, uint64_t id);
void motes_objects_release(motes_world *world);

size_t motes_record_size(motes_kind_number kind);

#endif
