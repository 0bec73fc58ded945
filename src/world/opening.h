/* Opening an emitter: giving it its first particles, and its prewarm.
 *
 * Both depend on things that a host can only give it once it has been added: its keyframes and its
 * sub-emitters. So either opens it again, until a step or the host has touched its particles. */
#ifndef MOTES_WORLD_OPENING_H
#define MOTES_WORLD_OPENING_H

#include "step/emitter_state.h"

/* Opens the emitter that has just been listed. After a failure it is empty, and all else as it
 * was. */
motes_status motes_open(motes_world *world, motes_emitter_state *emitter);

/* Opens the emitter's family again if this new track, which may be null, changes its first
 * births. */
motes_status motes_reopen_for(motes_world *world, motes_emitter_state *emitter,
                              const motes_track *track);

#endif
