/* Running a world: under its scheduler, or by an exact number of steps. */
#ifndef MOTES_WORLD_ADVANCE_H
#define MOTES_WORLD_ADVANCE_H

#include <motes/world.h>

/* Runs the steps and their callbacks, with no scheduler and no change to alpha. It takes them
 * all even if it fails, which means that births were refused because a pool could not grow. */
motes_status motes_run_steps(motes_world *world, uint64_t steps);

#endif
