/* The `birth`, `collision` and `step` blocks, which act on particles where they lie in their pool.
 * So the step itself can take any route. */
#ifndef MOTES_STEP_RULES_BLOCKS_H
#define MOTES_STEP_RULES_BLOCKS_H

#include "step/emitter_state.h"

/* Neighbouring slots of one tile, and a step of the world's. */
typedef struct motes_ruled_slots {
    const motes_plan *plan;
    motes_emitter_state *emitter;
    size_t first;
    uint32_t count;
    uint64_t step;
    /* For newborn particles, up to a batch: their moments in the step, and their own part of it. */
    const float *moments, *dt;
    bool is_last;    /* step of its leg, so that deaths are noted for events and frames */
    bool keeps_path; /* as motes_keeps_path */
} motes_ruled_slots;

/* These return how many particles they have removed for a value that is not finite. */

/* Without `moments`, the particles are born as the step begins. */
uint32_t motes_rule_births(const motes_ruled_slots *slots);

/* Call it once the slots have taken the step, which must have begun with motes_forget_impacts. */
uint32_t motes_rule_step(const motes_ruled_slots *slots);

void motes_forget_impacts(motes_emitter_state *emitter, size_t first, uint32_t count);

#endif
