/* What emitters, forces, colliders and geometry have in common: a handle, a def and keyframes. */
#ifndef MOTES_OBJECTS_OBJECT_H
#define MOTES_OBJECTS_OBJECT_H

#include "base/properties.h"

/* These numbers are stored in replay logs. */
typedef enum motes_kind_number {
    MOTES_EMITTERS = 0,
    MOTES_FORCES = 1,
    MOTES_COLLIDERS = 2,
    MOTES_GEOMETRIES = 3,
    MOTES_EFFECTS = 4,
    MOTES_PARAMETERS = 5,
    MOTES_RULES = 6,
    MOTES_INSTANCES = 7 /* which have a table of their own, and no list */
} motes_kind_number;

enum {
    MOTES_KINDS = MOTES_INSTANCES
};

/* Set in the handle of an effect's emitter, so that it comes after the others in a list. */
#define MOTES_LISTED_LAST ((uint64_t)1 << 48)

/* Every record begins with this, followed at once by its def. */
typedef struct motes_object {
    uint64_t id; /* 0 until it has been added */
    struct motes_track *tracks;
    struct motes_move_storage *move_storage; /* one for its position and one for its rotation */
} motes_object;

/* The objects of one kind, in order of creation and so of handle. */
typedef struct motes_object_list {
    motes_object **items;
    uint32_t count, capacity;
    uint32_t skipped; /* places in its memory before `items`, left by removals near the front */
} motes_object_list;

/* Describes one kind's def. */
typedef struct motes_kind {
    const char *name, *def_name;
    size_t def_size;
    const void *defaults;
    const motes_property *properties;
} motes_kind;

static inline void *motes_def_of(motes_object *object) {
    return object + 1;
}

/* The place of the object with this handle, or else of the next. */
uint32_t motes_list_place(const motes_object_list *list, uint64_t id);

/* The object with this handle, or null. */
motes_object *motes_list_lookup(const motes_object_list *list, uint64_t id);

/* Moves the list to a new array with room for at least one more. The caller releases the old array,
 * from a copy of the list. `name` is the kind's, for the error message. */
motes_status motes_object_list_copy(motes_object_list *list, const motes_allocator *allocator,
                                    const char *name);

void motes_object_list_release(const motes_object_list *list, const motes_allocator *allocator);

/* Removes the object at `place`. It moves the shorter side, so that removing the oldest first takes
 * no longer than the newest. */
void motes_list_remove(motes_object_list *list, uint32_t place);

/* The list must have room. */
void motes_list_insert(motes_object_list *list, motes_object *object);

#endif
