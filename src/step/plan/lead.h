/* Deciding which pools may run ahead.
 *
 * Events, sub-emitters, keyframes and the solver make the world go one step at a time, in rounds.
 * But a tile that takes no births, and whose particles nothing else reads, need not wait for the
 * rounds: it takes the rest of the pass at once while it is in the cache, and lists its events for
 * the rounds to pick up. Such a tile leads. */
#ifndef MOTES_STEP_PLAN_LEAD_H
#define MOTES_STEP_PLAN_LEAD_H

#include "step/context.h"

/* Sets each emitter's `lead` for a pass of up to `steps` rounds, before its births are planned.
 * Returns the number of rounds, which is 1 if leading would gain nothing. */
uint32_t motes_choose_leads(motes_context *ctx, uint32_t steps);

#endif
