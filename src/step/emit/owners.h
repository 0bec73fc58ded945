/* Finding a particle by its id alone.
 *
 * Emitters take ids in runs, so a list of the runs tells whose an id is. It is only a guide: a
 * search that it fails asks every emitter. So it is in no snapshot, and a step never has to grow
 * it. */
#ifndef MOTES_STEP_EMIT_OWNERS_H
#define MOTES_STEP_EMIT_OWNERS_H

#include "step/context.h"

/* Notes that the ids from `first_id` on go to this emitter. The list must exist. */
void motes_owners_add(motes_context *ctx, const motes_emitter_state *emitter, uint64_t first_id);

/* Between steps: makes room for the runs to come. Call it when emitters or their particles have
 * been added. With `afresh`, the list is made again from the particles. */
void motes_owners_provide(motes_context *ctx, bool afresh);
void motes_owners_release(motes_context *ctx);

/* Gives the place of the emitter that holds a living particle, and its slot. `place` is where to
 * look first. */
bool motes_find_particle(const motes_context *ctx, uint64_t id, uint32_t *place, size_t *slot);

#endif
