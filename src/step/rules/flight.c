#include "step/rules/flight.h"

#include "step/rules/run.h"

typedef struct flight {
    motes_span *span;
    uint32_t step;
    bool looks_ahead;
    motes_kick_drift stride;
} flight;

MOTES_OWN_FRAME static void lose_non_finite(const flight *f, const motes_state *state, size_t slot,
                                            uint32_t count) {
    uint64_t found[MOTES_BATCH_WORDS] = {0};
    f->span->plan->kernels->find_non_finite(state, count, found);
    MOTES_FOR_LANES(i, found[word]) {
        if (!motes_bit(f->span->emitter->pool.dead, slot + i)) {
            /* Zero times a finite number is zero, and times anything else is NaN. */
            const float probe = vec3_dot(VEC3_AT(f->stride.acceleration, i), vec3_all(0));
            motes_lose_particle(f->span, slot + i, f->step, probe != 0);
        }
        /* So that the batch is not searched again in every step. */
        VEC3_PUT(state->x, i, vec3_all(0));
        VEC3_PUT(state->v, i, vec3_all(0));
    }
}

static void move_part(void *context, const motes_rule_part *part) {
    flight *f = context;
    const size_t slot = part->view->slot + part->first;
    MOTES_ALIGNED float spread[3][MOTES_BATCH];
    for (int axis = 0; axis < 3; axis++) {
        const motes_register output = part->outputs[axis];
        f->stride.acceleration[axis] = output.varies ? output.at : spread[axis];
        if (!output.varies) {
            motes_fill(spread[axis], *output.at, part->count);
        }
    }
    const motes_state state = motes_pool_state(&f->span->emitter->pool, slot);
    f->stride.next_offset = f->looks_ahead ? motes_offset_ahead(f->span, slot) : 0;
    if (!f->span->plan->kernels->kick_and_drift(&f->stride, &state, part->count)) {
        lose_non_finite(f, &state, slot, part->count);
    }
}

MOTES_OWN_FRAME void motes_fly_by_rule(motes_span *span, size_t first, uint32_t count,
                                       uint32_t step, bool looks_ahead) {
    const motes_step_constants *constants = span->constants;
    const float *gravity = constants->gravity;
    flight f = {span,
                step,
                looks_ahead,
                {.decay = constants->decay[0],
                 .gain = constants->gain[0],
                 .dt = constants->dt,
                 .wind = constants->wind,
                 .gravity = vec3(gravity[0], gravity[1], gravity[2])}};
    motes_rule_memo memo;
    memo.known = 0;
    motes_run_rule(&(motes_rule_view){.plan = span->plan,
                                      .emitter = constants->audience.ruled,
                                      .block = MOTES_RULE_FORCE,
                                      .slot = first,
                                      .count = count,
                                      .memo = &memo,
                                      .step = span->plan->step + step,
                                      .dt = {&constants->dt, false}},
                   move_part, &f);
}
