/* Turning the governor's limit on work into a share of each emitter's rate. */
#ifndef MOTES_WORLD_THROTTLE_H
#define MOTES_WORLD_THROTTLE_H

#include "world/emission.h"

void motes_govern(motes_world *world);
void motes_set_throttle(motes_world *world, motes_source *source, float throttle);

#endif
