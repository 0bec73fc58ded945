/* The stage of a step that sets each agent's velocity. */
#ifndef MOTES_WORLD_STEER_H
#define MOTES_WORLD_STEER_H

#include "world/state.h"

/* Makes room to steer this many agents. Copies of a world share the room once it exists. */
motes_status motes_steering_reserve(motes_world *world, uint64_t agents);

/* The same for all that the pools can hold. `source` need not be in the world's list yet. */
motes_status motes_steering_provide(motes_world *world, const motes_source *source);
void motes_steering_release(motes_world *world);

/* Returns whether any emitter gives agents, in which case only one step may follow. */
bool motes_steer(motes_world *world);

#endif
