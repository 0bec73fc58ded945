#include "step/solve/newborn.h"

#include "solver/fast/newborn.h"
#include "step/solve/members.h"

/* Radii. What a shorter flight runs into is left to the contacts. */
#define LEAST_FLIGHT 0.25f

void motes_stop_newborn(const motes_plan *plan, const motes_emitter_state *emitter,
                        motes_batch *batch) {
    const motes_solver *solver = plan->solver;
    const motes_emitter_def *def = &emitter->def;
    /* Children, and the particles of effects, are born once the solver may have been given new
     * memory. */
    if (!emitter->solved || emitter->parent || emitter->effect ||
        !motes_has_contacts(solver->has_contacts, def)) {
        return;
    }
    const motes_state state = batch->state;
    for (uint32_t i = 0; i < batch->count; i++) {
        const motes_vec3 start = VEC3_AT(state.start, i),
                         way = vec3_sub(VEC3_AT(state.x, i), start);
        const float radius = motes_lane(batch->radius, i), length = vec3_length(way);
        if (!(length > LEAST_FLIGHT * radius && length < INFINITY) || motes_bit(batch->hit, i)) {
            continue;
        }
        const float whole_dt = batch->whole_dt ? batch->whole_dt[i] : emitter->constants.dt;
        const float share = motes_free_share_of(
            solver, &(motes_newborn){vec3_without(start, plan->locked_axis), way,
                                     vec3_scale(VEC3_AT(state.v, i), whole_dt / solver->dt), radius,
                                     def->contact_group, def->contact_mask});
        if (share < 1) {
            VEC3_PUT(state.x, i, vec3_along(start, way, share));
        }
    }
}
