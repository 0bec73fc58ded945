/* A stable sort on several threads, in memory that the caller provides. */
#ifndef MOTES_BASE_RADIX_SORT_H
#define MOTES_BASE_RADIX_SORT_H

#include "base/parallel.h"

/* The number of spare items that sorting needs after the `count` items themselves. */
uint64_t motes_radix_spare(uint32_t count);

/* Orders items by their high 32 bits. Returns where they now lie, which may be among the spare
 * items. */
const uint64_t *motes_radix_sort(const motes_runner *runner, uint64_t *items, uint32_t count);

#endif
