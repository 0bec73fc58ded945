/* The particles that a rule acts on where they lie in their pool. */
#ifndef MOTES_STEP_RULES_SLOTS_H
#define MOTES_STEP_RULES_SLOTS_H

#include "step/emitter_state.h"

/* Neighbouring slots of one tile, and a step of the world's. */
typedef struct motes_ruled_slots {
    const motes_plan *plan;
    motes_emitter_state *emitter;
    const motes_step_constants *constants; /* the emitter's, for this step */
    size_t first;
    uint32_t count;
    uint64_t step;
    /* For newborn particles, up to a batch: their moments in the step, and their own part of it. */
    const float *moments, *dt;
    bool is_last;    /* step of its leg, so that deaths are noted for events and frames */
    bool keeps_path; /* as motes_keeps_path */
} motes_ruled_slots;

#endif
