/* The `force` block, as one more field. */
#ifndef MOTES_STEP_RULES_FORCE_H
#define MOTES_STEP_RULES_FORCE_H

#include "step/batch.h"

/* Sets `acceleration` to the rule's, as the batch's step begins or as it ends. A lane where that is
 * not finite gets none, and a bit in the batch's `faulty`. */
void motes_find_rule_force(motes_batch *batch, const motes_plan *plan,
                           const motes_step_constants *constants, bool at_end,
                           float *const acceleration[3]);

#endif
