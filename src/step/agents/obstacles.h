/* The walls that agents steer by. */
#ifndef MOTES_STEP_AGENTS_OBSTACLES_H
#define MOTES_STEP_AGENTS_OBSTACLES_H

#include "crowd/walkers.h"
#include "crowd/walls.h"
#include "step/context.h"

/* A motes_wall_finder among the colliders of a motes_plan. */
void motes_find_walls(const void *context, motes_wall_query *queries, uint32_t count);

/* A motes_walker_briefing for a motes_transfer. A row's `owner` holds its emitter's place. */
void motes_brief_walkers(const void *context, motes_walker_batch *batch);

#endif
