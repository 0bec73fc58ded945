#include "step/rules/force.h"

#include "step/rules/run.h"

void motes_find_rule_force(motes_batch *batch, const motes_plan *plan,
                           const motes_step_constants *constants, bool at_end,
                           float *const acceleration[3]) {
    static const float zero = 0;
    motes_rule_view view = {.plan = plan,
                            .emitter = constants->audience.ruled,
                            .block = MOTES_RULE_FORCE,
                            .slot = batch->first_slot,
                            .count = batch->count,
                            .reads_exactly = batch->newborn,
                            .step = batch->step,
                            .moment = at_end,
                            .moments = at_end ? NULL : batch->birth_moments,
                            .dt = batch->dt,
                            .seconds_back = at_end ? -constants->dt : 0};
    for (int axis = 0; axis < 3; axis++) {
        view.position[axis] = batch->state.x[axis];
        view.velocity[axis] = batch->state.v[axis];
    }
    view.radius = batch->radius.varies ? batch->radius.at : NULL;
    if (batch->newborn) {
        view.age = at_end ? batch->dt : (motes_lanes){&zero, false};
    } else if (batch->thrown_ages) {
        view.age = (motes_lanes){batch->thrown_ages + at_end, false};
    }
    motes_run_rule_into(&view, acceleration);

    uint64_t faulty[MOTES_BATCH_WORDS] = {0};
    const motes_state both = {{acceleration[0], acceleration[1], acceleration[2]},
                              {acceleration[0], acceleration[1], acceleration[2]},
                              {0}};
    plan->kernels->find_non_finite(&both, batch->count, faulty);
    MOTES_FOR_LANES(i, faulty[word]) {
        VEC3_PUT(acceleration, i, vec3_all(0));
        batch->faulty[word] |= (uint64_t)(motes_lane(batch->dt, i) > 0) << i % 64;
    }
}
