#include "step/forces.h"

void motes_add_fields(const motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, uint64_t step,
                      float *const acceleration[3]) {
    /* Slow motion keeps the core of the world's step, so that it does not change a particle's
     * path. */
    const motes_core core = {motes_max((float)motes_clock_dt(&plan->clock), constants->dt),
                             batch->dt, constants->method->scheme == MOTES_DRIFT_KICK};
    const motes_field_call call = {plan->kernels,      &batch->state,
                                   batch->count,       acceleration,
                                   constants->emitter, motes_clock_time(&plan->clock, step),
                                   plan->prewarming,   core};
    for (uint32_t f = 0; f < plan->force_count; f++) {
        motes_force_row scratch;
        if (motes_force_role_on(&plan->forces[f], constants->layers) != MOTES_ROLE_NONE) {
            const motes_force_row *force = motes_force_in_step(plan, f, batch->step, &scratch);
            if (force->role == MOTES_ROLE_FIELD) {
                motes_add_force_field(force, &call);
            }
        }
    }
}

static void drag_all(const motes_batch *batch, const motes_plan *plan, uint64_t layers,
                     motes_force_role role, motes_drag_span span, bool backward) {
    uint32_t count = span.share > 0 ? plan->force_count : 0;
    for (uint32_t f = 0; f < count; f++) {
        motes_force_row scratch;
        const motes_force_row *force =
            motes_force_in_step(plan, backward ? count - 1 - f : f, batch->step, &scratch);
        if (motes_force_role_on(force, layers) == role) {
            plan->kernels->drag(&force->drag, &span, &batch->state, batch->count);
        }
    }
}

void motes_drag_before(const motes_batch *batch, const motes_plan *plan,
                       const motes_step_constants *constants, const motes_kick_span *span) {
    drag_all(batch, plan, constants->layers, MOTES_ROLE_DRAG,
             (motes_drag_span){span->dt, span->last_dt, span->earlier}, false);
}

void motes_drag_after(const motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, const motes_kick_span *span) {
    /* Backward, so that a Verlet step is symmetric in time, and second order. */
    drag_all(batch, plan, constants->layers, MOTES_ROLE_DRAG,
             (motes_drag_span){span->dt, span->dt, span->later}, true);
    drag_all(batch, plan, constants->layers, MOTES_ROLE_LIMIT,
             (motes_drag_span){span->dt, span->dt, 1}, false);
}
