/* The lifecycle of objects. Emitters, forces, colliders and geometry are all added, read, changed
 * and removed in the same way. */
#ifndef MOTES_WORLD_OBJECTS_H
#define MOTES_WORLD_OBJECTS_H

#include "objects/object.h"

#include <motes/world.h>

/* The bodies of the public calls in handles.c. `def` is the host's, and has not been checked. */
motes_status motes_object_add(motes_world *world, motes_kind_number kind, const void *def,
                              uint64_t *id);
motes_status motes_object_get(const motes_world *world, motes_kind_number kind, uint64_t id,
                              void *def);
motes_status motes_object_set(motes_world *world, motes_kind_number kind, uint64_t id,
                              const void *def);
motes_status motes_object_remove(motes_world *world, motes_kind_number kind, uint64_t id);

/* Releases every object, and the lists and tables, as a world is destroyed. */
void motes_objects_release(motes_world *world);

/* A zeroed record that is in no list; null if there is no memory. */
motes_object *motes_object_new(const motes_world *world, motes_kind_number kind);
void motes_object_release(motes_world *world, motes_kind_number kind, motes_object *object);

/* The bytes of a record, with the storage for a host's moves that follows it. */
size_t motes_object_size(motes_kind_number kind);

/* The bytes of the record alone. */
size_t motes_record_size(motes_kind_number kind);

/* By any emitter, force, collider or parameter. */
bool motes_geometry_is_used(const motes_world *world, uint64_t id);

#endif
