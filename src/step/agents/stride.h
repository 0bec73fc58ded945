/* One walker's way over the ground in one step. */
#ifndef MOTES_STEP_AGENTS_STRIDE_H
#define MOTES_STEP_AGENTS_STRIDE_H

#include "step/agents/navigation.h"
#include "step/batch.h"
#include "step/emitter_state.h"

typedef struct motes_striding {
    motes_batch *batch;
    const motes_plan *plan;
    const motes_pool *pool;
    const motes_stature *stature;
} motes_striding;

/* Takes lane `i` from its start toward its position, or lands it. Returns its new footing, which is
 * 0 if it is in the air and has been left alone. */
uint32_t motes_stride(const motes_striding *s, uint32_t i, uint32_t footing);

/* After a collider has changed the x and z of lane `i`, whose stride ended at `end`. */
void motes_correct_stride(const motes_striding *s, uint32_t i, motes_vec3 end);

#endif
