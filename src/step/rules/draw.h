/* The `draw` block, which changes what is read for drawing and stores nothing. */
#ifndef MOTES_STEP_RULES_DRAW_H
#define MOTES_STEP_RULES_DRAW_H

#include "step/rules/run.h"

typedef struct motes_looks {
    float radius[MOTES_BATCH], rgba[4][MOTES_BATCH];
} motes_looks;

/* Works out what the view's particles show: their own values, times the emitter's curves at these
 * `shares` of life, and then changed by the rule. A result that is not finite is left out. */
void motes_find_looks(motes_rule_view view, const float *shares, motes_looks *looks);

/* The colour that one particle shows as `step` begins, for an emitter with such a rule. */
motes_vec3 motes_shown_color(const motes_plan *plan, const motes_emitter_state *emitter,
                             size_t slot, uint64_t step);

#endif
