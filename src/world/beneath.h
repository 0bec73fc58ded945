/* A heightfield lifts a particle that is put under it, but not one that came in below its rim. The
 * two look alike, so MOTES_C_BENEATH remembers which heightfields a particle came in under. */
#ifndef MOTES_WORLD_BENEATH_H
#define MOTES_WORLD_BENEATH_H

#include "world/spawn.h"
#include "world/surface.h"

/* A heightfield's bit in MOTES_C_BENEATH, and 0 for any other collider. */
uint32_t motes_beneath_bit(const motes_collider_record *collider);

/* The components that an emitter with these layers needs for the world's heightfields. */
uint64_t motes_beneath_components(const motes_world *world, uint64_t layers);

/* Fills whole groups of `beneath` for `count` births in `step`. A child is beneath what its parent
 * is beneath, or is low beside. `origins` is null for births with no parent. */
void motes_beneath_at_birth(const motes_world *world, uint64_t step, const motes_origin *origins,
                            uint32_t count, float *beneath);

#endif
