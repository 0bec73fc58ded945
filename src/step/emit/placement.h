/* The positions and velocities with which a batch of particles is born. */
#ifndef MOTES_STEP_EMIT_PLACEMENT_H
#define MOTES_STEP_EMIT_PLACEMENT_H

#include "step/emit/spawn_batch.h"

/* Fills store.x and store.v. */
void motes_place_births(motes_spawn_batch *spawn);

#endif
