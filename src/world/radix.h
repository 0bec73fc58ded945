/* A stable sort on the world's threads, in memory that the caller provides. */
#ifndef MOTES_WORLD_RADIX_H
#define MOTES_WORLD_RADIX_H

#include <motes/world.h>

/* The room, in items, that sorting needs after the `count` items themselves. */
uint64_t motes_radix_spare(uint32_t count);

/* Orders items by their high 32 bits. Returns where they now lie, which may be in the spare room.
 */
const uint64_t *motes_radix_sort(const motes_world *world, uint64_t *items, uint32_t count);

#endif
