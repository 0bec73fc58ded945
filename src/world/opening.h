/* An emitter's first particles, and its prewarm.
 *
 * Both depend on things that a host can only give it once it has been added: its keys and its
 * sub-emitters. So until a step or the host has touched its particles, those open it again. */
#ifndef MOTES_WORLD_OPENING_H
#define MOTES_WORLD_OPENING_H

#include "step/emitter_state.h"

/* For the emitter that has just been listed. After a failure it is empty, and all else as it was.
 */
motes_status motes_open(motes_world *world, motes_emitter_state *emitter);

/* For an emitter that has just been given these keys, which may be null. */
motes_status motes_reopen_for(motes_world *world, motes_emitter_state *emitter,
                              const motes_track *track);

#endif
