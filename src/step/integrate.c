#include "step/integrate.h"

#include "solver/colliders/surfaces.h"
#include "step/agents/footing.h"
#include "step/collide/collide.h"
#include "step/collide/proximity.h"
#include "step/collide/ride.h"
#include "step/collide/suspects.h"
#include "step/emitter_state.h"
#include "step/forces.h"
#include "step/rules/force.h"

typedef struct integration {
    MOTES_ALIGNED float summed[3][MOTES_BATCH];
    motes_batch *batch;
    const motes_plan *plan;
    const motes_step_constants *constants;
    motes_lanes acceleration[3];
} integration;

static bool has_own_forces(const motes_step_constants *constants) {
    return constants->has_fields || constants->has_rule_force;
}

/* Leaves gravity out unless `is_whole`, if only a rule acts beside it. */
static void accelerate(integration *s, bool at_end, bool is_whole) {
    motes_batch *batch = s->batch;
    const motes_step_constants *constants = s->constants;
    const bool varies = has_own_forces(constants) || batch->force[0].at;
    float *const summed[3] = {s->summed[0], s->summed[1], s->summed[2]};
    if (constants->has_rule_force) {
        motes_find_rule_force(batch, s->plan, constants, at_end, summed);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *gravity = &constants->gravity[axis], pull = *gravity;
        s->acceleration[axis] = (motes_lanes){varies ? summed[axis] : gravity, varies};
        if (varies && !constants->has_rule_force) {
            motes_fill(summed[axis], pull, batch->count);
        }
        for (size_t i = 0, count = motes_padded(batch->count);
             constants->has_rule_force && is_whole && i < count; i++) {
            s->summed[axis][i] += pull;
        }
    }
    if (constants->has_fields) {
        motes_add_fields(batch, s->plan, constants, batch->step + at_end, summed);
    }
    if (batch->force[0].at) {
        s->plan->kernels->add_force(batch->force, batch->mass, batch->count, summed);
    }
    if (varies && s->plan->locked_axis >= 0) {
        motes_fill(summed[s->plan->locked_axis], 0, batch->count);
    }
}

/* Whether every lane has the dt that the constants were worked out for. */
static bool is_usual(motes_lanes dt, const motes_step_constants *constants) {
    return !dt.varies && *dt.at == constants->dt;
}

/* `which` is 0 for the kick before the drift, and 1 for the one after it. */
static void kick(const integration *s, int which) {
    const motes_batch *batch = s->batch;
    const motes_step_constants *constants = s->constants;
    const motes_method *method = constants->method;
    motes_kick factors = {{&constants->decay[which], false},
                          {&constants->gain[which], false},
                          {s->acceleration[0], s->acceleration[1], s->acceleration[2]},
                          constants->wind};
    float decay[MOTES_BATCH], gain[MOTES_BATCH];
    motes_lanes last_dt = method->needs_last_dt ? batch->last_dt : batch->dt;
    motes_kick_span span = {last_dt, batch->dt, method->earlier[which], method->later[which],
                            constants->drag};
    if (!is_usual(batch->dt, constants) || !is_usual(last_dt, constants)) {
        s->plan->kernels->kick_factors(&span, batch->count, decay, gain);
        factors.decay = (motes_lanes){decay, true};
        factors.gain = (motes_lanes){gain, true};
    }
    if (constants->has_drags) {
        motes_drag_before(batch, s->plan, constants, &span);
    }
    s->plan->kernels->kick(&factors, batch->state.v, batch->count);
    if (constants->has_drags) {
        motes_drag_after(batch, s->plan, constants, &span);
    }
}

/* After the drift, the velocity is half a step old. A rule that reads it keeps the method's second
 * order only if it is given an estimate for the end of the step. */
MOTES_OWN_FRAME static void accelerate_at_end(integration *s) {
    motes_batch *batch = s->batch;
    const motes_state state = batch->state;
    float estimate[3][MOTES_BATCH];
    if (s->constants->has_rule_force &&
        motes_any_port(s->constants->audience.ruled->rules->programs[MOTES_RULE_FORCE].reads,
                       MOTES_C_V, 3)) {
        for (int axis = 0; axis < 3; axis++) {
            batch->state.v[axis] =
                memcpy(estimate[axis], state.v[axis], motes_padded(batch->count) * sizeof(float));
        }
        kick(s, 1);
    }
    accelerate(s, true, true);
    batch->state = state;
}

static void begin(integration *s, motes_batch *batch, const motes_plan *plan,
                  const motes_step_constants *constants) {
    s->batch = batch;
    s->plan = plan;
    s->constants = constants;
}

/* The usual step under forces that vary, in one loop. Adding -0 changes nothing. */
static bool kick_and_drift(integration *s) {
    const motes_batch *batch = s->batch;
    const motes_step_constants *constants = s->constants;
    const bool adds_gravity = !constants->has_fields && !constants->collides && !batch->force[0].at;
    accelerate(s, false, !adds_gravity);
    const motes_kick_drift stride = {
        constants->decay[0],
        constants->gain[0],
        constants->dt,
        constants->wind,
        adds_gravity ? vec3(constants->gravity[0], constants->gravity[1], constants->gravity[2])
                     : vec3_all(-0.0f),
        {s->summed[0], s->summed[1], s->summed[2]},
        constants->collides || !batch->drops_starts,
        batch->next_offset};
    return s->plan->kernels->kick_and_drift(&stride, &batch->state, batch->count);
}

/* Returns true if every lane is surely finite. */
static bool integrate(integration *s, bool drifts) {
    const motes_batch *batch = s->batch;
    const motes_step_constants *constants = s->constants;
    const motes_scheme scheme = constants->method->scheme;
    if (drifts && scheme == MOTES_KICK_DRIFT && has_own_forces(constants) &&
        !constants->has_drags && is_usual(batch->dt, constants) &&
        !constants->method->needs_last_dt) {
        return kick_and_drift(s);
    }
    accelerate(s, false, true);
    if (scheme != MOTES_DRIFT_KICK) {
        kick(s, 0);
    }
    if (drifts) {
        s->plan->kernels->drift(&batch->state, batch->dt, batch->count);
    }
    if (drifts && scheme == MOTES_KICK_DRIFT_KICK && has_own_forces(constants)) {
        accelerate_at_end(s);
    }
    if (scheme != MOTES_KICK_DRIFT) {
        kick(s, 1);
    }
    return false;
}

void motes_batch_kick(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants) {
    integration s;
    begin(&s, batch, plan, constants);
    integrate(&s, false);
}

/* The solver has already met the colliders with the bodies' whole radii. Sweeping a smaller core
 * only keeps them from tunnelling. */
static void collide_cores(motes_batch *batch, const motes_plan *plan,
                          const motes_step_constants *constants) {
    const motes_lanes radius = batch->radius;
    float core[MOTES_BATCH];
    motes_spread(radius, motes_padded(batch->count), core);
    for (size_t i = 0, count = motes_padded(batch->count); i < count; i++) {
        /* Far from the origin, a mesh's skin could fill the room between the core and the body. */
        const float skin =
            4 * (float)MOTES_MESH_SKIN * MOTES_TOLERANCE * vec3_largest(VEC3_AT(batch->state.x, i));
        core[i] = motes_max(motes_min(core[i] * MOTES_CORE_SHARE, core[i] - skin), 0);
    }
    batch->radius = (motes_lanes){core, true};
    if (!motes_paths_are_clear(batch, plan, constants)) {
        motes_collide(batch, plan, constants, motes_no_acceleration);
    }
    batch->radius = radius;
}

/* Walkers on the ground meet the colliders in their own way, and the rest as any particle does. */
MOTES_OWN_FRAME static void step_walkers(motes_batch *batch, const motes_plan *plan,
                                         const motes_step_constants *constants) {
    integration s;
    begin(&s, batch, plan, constants);
    if (!batch->solved) {
        float chosen[2][MOTES_BATCH];
        memcpy(chosen[0], batch->state.v[0], batch->count * sizeof(float));
        memcpy(chosen[1], batch->state.v[2], batch->count * sizeof(float));
        integrate(&s, true);
        if (batch->walkers->def.agent.max_acceleration == INFINITY &&
            (constants->collides || plan->navigation)) {
            motes_keep_course(batch, (const float *const[2]){chosen[0], chosen[1]});
        }
    }
    uint64_t grounded[MOTES_BATCH_WORDS], dead[MOTES_BATCH_WORDS], airborne = 0;
    motes_follow_ground(batch, plan, constants, grounded);
    memcpy(dead, batch->dead, sizeof dead);
    for (uint32_t word = 0; word < motes_mask_words(batch->count); word++) {
        batch->dead[word] |= grounded[word];
        airborne |= ~batch->dead[word] & motes_bits_below(batch->count, word);
    }
    if (airborne && constants->collides && batch->solved) {
        collide_cores(batch, plan, constants);
    } else if (airborne && constants->collides) {
        motes_collide(batch, plan, constants, s.acceleration);
    }
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        batch->dead[word] = dead[word];
        batch->hit[word] |= grounded[word]; /* so that their starts are kept */
    }
    motes_count_strides(batch);
}

static void step_unstuck(motes_batch *batch, const motes_plan *plan,
                         const motes_step_constants *constants) {
    memset(batch->non_finite, 0, sizeof batch->non_finite);
    memset(batch->hit, 0, sizeof batch->hit);
    uint64_t deferred[MOTES_BATCH_WORDS] = {0};
    bool is_finite = false;
    if (batch->walkers) {
        step_walkers(batch, plan, constants);
    } else if (batch->acceleration) {
        motes_collide(batch, plan, constants, batch->acceleration);
    } else if (!batch->solved) {
        integration s;
        begin(&s, batch, plan, constants);
        is_finite = integrate(&s, true) && !constants->collides;
        /* A faulty lane is removed now, so it must not wait in the queue to be killed again. */
        if (constants->collides && !(batch->suspects && !motes_any_lane(batch->faulty) &&
                                     motes_defer_collisions(batch->suspects, batch, plan, constants,
                                                            s.acceleration, deferred))) {
            motes_collide(batch, plan, constants, s.acceleration);
        }
    } else if (constants->collides) {
        collide_cores(batch, plan, constants);
    }
    if (!is_finite) {
        plan->kernels->find_non_finite(&batch->state, batch->count, batch->non_finite);
    }
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        batch->non_finite[word] = (batch->non_finite[word] & ~deferred[word]) | batch->faulty[word];
    }
}

static void step(motes_batch *batch, const motes_plan *plan,
                 const motes_step_constants *constants) {
    memset(batch->killed, 0, sizeof batch->killed);
    memset(batch->impacted, 0, sizeof batch->impacted);
    if (!batch->stuck_to) {
        step_unstuck(batch, plan, constants);
        return;
    }
    motes_lanes dt = batch->dt;
    float free_dt[MOTES_BATCH];
    for (uint32_t i = 0; i < motes_padded(batch->count); i++) {
        free_dt[i] = motes_word_at(batch->stuck_to, i) == 0 ? motes_lane(dt, i) : 0;
    }
    batch->dt = (motes_lanes){free_dt, true};
    step_unstuck(batch, plan, constants);
    batch->dt = dt;
    uint64_t stuck[MOTES_BATCH_WORDS] = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!(free_dt[i] > 0) && motes_lane(dt, i) > 0) {
            VEC3_PUT(batch->state.v, i, vec3_all(0));
            stuck[i / 64] |= (uint64_t)(motes_word_at(batch->stuck_to, i) != MOTES_STUCK_KILLED)
                             << i % 64;
        }
    }
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        stuck[word] &= ~batch->dead[word];
    }
    if ((constants->colliders_change || constants->kills) && motes_any_lane(stuck)) {
        motes_ride_stuck(batch, plan, constants, stuck);
    }
}

/* Only the culling of colliders depends on the largest radius. */
MOTES_OWN_FRAME static void step_resized(motes_batch *batch, const motes_plan *plan,
                                         const motes_step_constants *constants) {
    motes_step_constants widened = *constants;
    for (uint32_t i = 0; i < batch->count; i++) {
        widened.max_radius = motes_max(batch->radius.at[i], widened.max_radius);
    }
    widened.clear = (motes_box){vec3_all(INFINITY), vec3_all(-INFINITY)};
    step(batch, plan, &widened);
}

void motes_batch_step(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants) {
    const bool has_outgrown = constants->resizes && constants->collides && batch->radius.varies &&
                              !plan->kernels->all_within((const char *)batch->radius.at,
                                                         batch->count, 0, constants->max_radius);
    (has_outgrown ? step_resized : step)(batch, plan, constants);
}

void motes_batch_check_forces(motes_batch *batch, const motes_plan *plan,
                              const motes_step_constants *constants) {
    float unused[3][MOTES_BATCH];
    motes_find_rule_force(batch, plan, constants, false,
                          (float *[3]){unused[0], unused[1], unused[2]});
}
