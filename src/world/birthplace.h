/* Keeping a sub-emitter's births on their parent's side of the colliders. */
#ifndef MOTES_WORLD_BIRTHPLACE_H
#define MOTES_WORLD_BIRTHPLACE_H

#include "world/litter.h"

/* Moves each birth that would touch a collider, or lie beyond one, back out into the open.
 * `beneath` is as in motes_batch. */
void motes_clear_birthplaces(motes_litter *litter, bool sudden, const float *radius,
                             float *beneath);

#endif
