/* Cutting a job into tasks for the world's threads. */
#ifndef MOTES_WORLD_TASKS_H
#define MOTES_WORLD_TASKS_H

#include "interact/runner.h"

#include <motes/world.h>

motes_runner motes_runner_of(const motes_world *world);

/* motes_run_ranges on the world's threads. */
uint32_t motes_share_out(const motes_world *world, uint64_t items, uint64_t effort,
                         motes_range_task *task, void *context);

#endif
