/* Finding a particle in a pool, by its id or by its place among the living. */
#ifndef MOTES_PARTICLES_SEARCH_H
#define MOTES_PARTICLES_SEARCH_H

#include "particles/pool.h"

/* Which tile, counted from the head, holds the living particle at `place`. */
uint32_t motes_pool_locate(const motes_pool *pool, uint32_t place);

/* The slot of a live particle; false if the pool has none with that id. */
bool motes_pool_find(const motes_pool *pool, uint64_t id, size_t *slot);

/* A place, in slots from the start of the head tile, before which are just the ids below `id`. Dead
 * particles count. */
uint32_t motes_pool_lower_bound(const motes_pool *pool, uint64_t id);

#endif
