/* The `birth`, `collision` and `step` blocks, which act on particles where they lie in their pool.
 * So the step itself can take any route. */
#ifndef MOTES_STEP_RULES_BLOCKS_H
#define MOTES_STEP_RULES_BLOCKS_H

#include "step/rules/slots.h"

/* These return how many particles they have removed for a value that is not finite. */

/* Without `moments`, the particles are born as the step begins. */
uint32_t motes_rule_births(const motes_ruled_slots *slots);

/* Call it once the slots have taken the step, which must have begun with motes_forget_impacts. */
uint32_t motes_rule_step(const motes_ruled_slots *slots);

void motes_forget_impacts(motes_emitter_state *emitter, size_t first, uint32_t count);

#endif
