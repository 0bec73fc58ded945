/* Which edges of the walkable surface the obstacles close. */
#ifndef MOTES_STEP_AGENTS_DOORS_H
#define MOTES_STEP_AGENTS_DOORS_H

#include "step/context.h"

/* Brings them up to date, which costs little unless an obstacle has come to rest or left it. */
void motes_close_doors(const motes_context *ctx);

#endif
