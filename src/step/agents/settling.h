/* How a crowd comes to rest around a goal that it shares. Those who have settled have a disc about
 * the goal that would hold them all. While others come up to it, they move to its far side.
 * Otherwise the crowd would be a queue with its head at the goal. */
#ifndef MOTES_STEP_AGENTS_SETTLING_H
#define MOTES_STEP_AGENTS_SETTLING_H

#include "step/agents/transfer.h"

/* Adds the block's settled walkers to the crowd's gatherings, once its rows are written. */
void motes_count_settled(const motes_transfer *t, const motes_block *block);

/* Once all are counted. It changes the preferred velocities of the rows that make room. */
void motes_make_room(const motes_transfer *t);

/* For a walker that has settled, or that one at rest is in the way of. */
void motes_settle(const motes_transfer *t, const motes_pool *pool, size_t slot, size_t row,
                  float time_scale);

#endif
