/* Finding a particle by its id alone.
 *
 * Emitters take ids in runs, so a list of the runs tells whose an id is. It is only a guide: a
 * search that it fails asks every emitter. So it is in no snapshot, and a step never has to grow
 * it. */
#ifndef MOTES_WORLD_OWNERS_H
#define MOTES_WORLD_OWNERS_H

#include "world/emission.h"

typedef struct motes_id_run {
    uint64_t first_id, emitter;
} motes_id_run;

typedef struct motes_owners {
    motes_id_run *runs; /* by rising id; null while the world has few emitters */
    size_t count, room;
    size_t next_sweep; /* the count at which the runs of dead particles are dropped */
} motes_owners;

/* Notes that the ids from `first_id` on go to this emitter. The list must exist. */
void motes_owners_add(motes_world *world, const motes_source *source, uint64_t first_id);

/* Between steps: makes room for the runs to come. Call it when emitters or their particles have
 * been added. With `afresh`, the list is made again from the particles. */
void motes_owners_provide(motes_world *world, bool afresh);
void motes_owners_release(motes_world *world);

/* Gives the place of the emitter that holds a living particle, and its slot. `place` is where to
 * look first. */
bool motes_find_particle(const motes_world *world, uint64_t id, uint32_t *place, size_t *slot);

#endif
