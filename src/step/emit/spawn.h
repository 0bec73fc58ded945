/* Putting newborn particles into a pool. */
#ifndef MOTES_STEP_EMIT_SPAWN_H
#define MOTES_STEP_EMIT_SPAWN_H

#include "step/emit/spawning.h"

/* Appends to a tile the run's births from `first` on, as many as it has room for, and returns how
 * many. */
uint32_t motes_spawn(motes_spawning *s, uint32_t tile_index, uint32_t first);

#endif
