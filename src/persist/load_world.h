#ifndef MOTES_PERSIST_LOAD_WORLD_H
#define MOTES_PERSIST_LOAD_WORLD_H

#include "persist/bytes.h"
#include "time/step_clock.h"

/* Completes a clock of which the epoch has been read. */
motes_status motes_restart_clock(const motes_world *view, float scale, motes_step_clock *clock);

/* Reads the sections before the objects into a copy of a world, with a copy of its scheduler. */
motes_status motes_take_world(motes_bytes *from, motes_world *view);

#endif
