#ifndef MOTES_PERSIST_LOAD_OBJECT_H
#define MOTES_PERSIST_LOAD_OBJECT_H

#include "persist/load.h"

/* `view` holds the objects that come before it. */
motes_status motes_take_object(motes_bytes *from, motes_world *view,
                               const motes_stored_kind *stored, motes_saved_object *saved);

/* Whether a live record has the memory for its keys and particles. */
bool motes_object_fits(const motes_saved_object *saved, const motes_object *object);

/* Gives that memory to a new record. */
motes_status motes_object_provide(motes_world *view, const motes_saved_object *saved,
                                  motes_object *object);

void motes_fill_object(motes_world *view, motes_saved_object *saved, motes_object *object);

void motes_fill_tracks(motes_world *view, const motes_saved_object *saved, motes_object *object);

#endif
