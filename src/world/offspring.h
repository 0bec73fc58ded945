/* Sub-emitters: births at the events of a parent's particles, and in trails behind them. */
#ifndef MOTES_WORLD_OFFSPRING_H
#define MOTES_WORLD_OFFSPRING_H

#include "world/emission.h"

/* Call it when motes_read_news may be called on the parent. The pool must have room for its whole
 * capacity without closing gaps, which would spoil its own news. */
void motes_bear_offspring(motes_world *world, motes_source *child, uint64_t *world_room);

#endif
