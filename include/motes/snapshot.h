/* A world's whole state as bytes, for rollback and checkpoints.
 *
 * A restored world goes on to the same bits as the one that was saved. The bytes hold no pointers,
 * are the same on every ISA and thread count, and can be read by later releases.
 *
 * They leave out what belongs to the host: its hooks and callbacks, `event_capacity`, the events
 * that are waiting, and what has been measured of the cost of a step. */
#ifndef MOTES_SNAPSHOT_H
#define MOTES_SNAPSHOT_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes in a snapshot taken now. 0 for a null world. */
MOTES_API size_t motes_snapshot_size(const motes_world *world);

/* `size`, which may be null, gets motes_snapshot_size. Allocates nothing.
 * Errors: ARGUMENT, CAPACITY if that is more than `capacity`. */
MOTES_API motes_status motes_snapshot_save(const motes_world *world, void *bytes, size_t capacity,
                                           size_t *size);

/* The same bytes, piece by piece. Allocates nothing. Errors: ARGUMENT, IO if the sink fails. */
MOTES_API motes_status motes_snapshot_write(const motes_world *world, motes_sink sink);

/* Makes the world what the saved one was, and drops its waiting events. Handles are as they were
 * then: later ones name nothing, and will be given out again. A custom force keeps its callback if
 * the world still has that force.
 *
 * Going back to a world's own snapshot allocates nothing, unless an object or its keys have been
 * removed or replaced since. Otherwise each emitter reserves its saved capacity, as it did when it
 * was added. The bytes need no alignment or trust, but must not change during the call.
 * Errors: ARGUMENT, MEMORY, FORMAT, UNSUPPORTED for a later release's, STATE in a callback. */
MOTES_API motes_status motes_snapshot_restore(motes_world *world, const void *bytes, size_t size);

/* `host`, which may be null, gives the ISA, threads, hooks, `record` and `event_capacity`.
 * Errors: as motes_world_create and motes_snapshot_restore. */
MOTES_API motes_status motes_snapshot_create_world(const void *bytes, size_t size,
                                                   const motes_world_def *host,
                                                   motes_world **world);

#ifdef __cplusplus
}
#endif
#endif
