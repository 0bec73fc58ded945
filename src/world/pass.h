#ifndef MOTES_WORLD_PASS_H
#define MOTES_WORLD_PASS_H

#include <motes/world.h>

/* Takes at least one and at most `steps` steps in a single pass over memory, and returns how many.
 * Call it in the standard floating-point mode. */
uint32_t motes_run_pass(motes_world *world, uint64_t steps);

#endif
