/* An emitter's first particles, and its prewarm.
 *
 * Both depend on things that a host can only give it once it has been added: its keys and its
 * sub-emitters. So until a step or the host has touched its particles, those open it again. */
#ifndef MOTES_WORLD_OPENING_H
#define MOTES_WORLD_OPENING_H

#include "world/emission.h"

/* For the emitter that has just been listed. After a failure it is empty, and all else as it was.
 */
motes_status motes_open(motes_world *world, motes_source *source);

/* For an emitter that has just been given these keys, which may be null. */
motes_status motes_reopen_for(motes_world *world, motes_source *source, const motes_track *track);

/* Fires the `birth` triggers of the emitter's descendants, for its last `count` particles. */
void motes_open_descendants(motes_world *world, motes_source *source, uint32_t count);

typedef struct motes_instant {
    uint64_t step;
    double time;
} motes_instant;

/* Makes a family's first births again as its prewarm begins, with the same ids, since keys had
 * other values then. Particles that have been touched by the `present` are left alone. */
void motes_backdate_opening(motes_world *world, motes_source *root, motes_instant present);

#endif
