/* Giving newborn particles their values. */
#ifndef MOTES_WORLD_SPAWN_H
#define MOTES_WORLD_SPAWN_H

#include "world/emission.h"

/* Appends to a tile the births of `run` from `first` on, as many as it has room for, and returns
 * how many. They are born during step number `step`, and take the rest of it. With `drawn`, they
 * keep their birthplace to be drawn from. Any that overflow are added to `non_finite`; if that is
 * null, they are born before the step and take none of it. */
uint32_t motes_spawn(const motes_world *world, motes_source *source, uint32_t tile_index,
                     const motes_birth_run *run, uint32_t first, uint64_t step, bool drawn,
                     uint64_t *non_finite);

/* Gives birth to `count` particles at once, between steps, as far as `room` allows. */
void motes_spawn_now(motes_world *world, motes_source *source, uint64_t count, uint64_t room);

#endif
