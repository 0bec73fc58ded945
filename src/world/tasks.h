/* Cutting a job into tasks for the world's threads. */
#ifndef MOTES_WORLD_TASKS_H
#define MOTES_WORLD_TASKS_H

#include <motes/world.h>

enum {
    MOTES_MAX_TASKS = 1024
};

typedef void motes_range_task(void *context, uint64_t first, uint64_t end, uint32_t task);

/* Covers items 0 to `items` with ranges, and returns the number of tasks. `effort` is the whole job
 * in units of about one particle read and written; a small job stays on the calling thread. */
uint32_t motes_share_out(const motes_world *world, uint64_t items, uint64_t effort,
                         motes_range_task *task, void *context);

#endif
