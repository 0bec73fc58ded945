#include "query/throws.h"

#include "base/sized.h"
#include "step/emit/flow.h"
#include "step/integrate.h"
#include "step/plan/keyframes.h"
#include "step/plan/route.h"
#include "world/state.h"

static const motes_throw_def defaults = {.size = sizeof defaults, .steps = 600};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_throw_def, steps, MOTES_P_CHOICE, 0, 1e6),
    MOTES_PROPERTY(motes_throw_def, radius, MOTES_P_DOUBLE, 0, MOTES_HUGE),
    {0}};

void motes_throw_def_init(motes_throw_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

/* A thrown particle has no slot in the pool, and so nothing but its motion of its own. */
static motes_status check_rules(const motes_emitter_state *emitter) {
    const motes_program *force = motes_program_of(emitter->rules, MOTES_RULE_FORCE);
    bool needs_slot =
        motes_rule_writes(emitter->rules, MOTES_RULE_BIRTH, MOTES_C_X, MOTES_C_START) ||
        motes_rule_writes(emitter->rules, MOTES_RULE_BIRTH, MOTES_C_RADIUS, 1) ||
        motes_steps_write(emitter->rules, MOTES_C_X, MOTES_C_START) ||
        motes_steps_write(emitter->rules, MOTES_C_RADIUS, 1) ||
        (emitter->pool.components & emitter->rules->stored_writes &
         (MOTES_COMPONENT_BIT(MOTES_C_TIME_SCALE) | MOTES_COMPONENT_BIT(MOTES_C_FORCE)));
    for (int component = MOTES_C_ID; force && component < MOTES_COMPONENTS; component++) {
        needs_slot = needs_slot || (component != MOTES_C_BIRTH && emitter->pool.column[component] &&
                                    motes_bit(force->reads, (size_t)component));
    }
    return needs_slot
               ? motes_error_set(MOTES_ERROR_UNSUPPORTED,
                                 "a preview cannot follow that emitter's rules: only a `force` "
                                 "rule may change its motion, from nothing of a particle's own "
                                 "but its position, velocity and age")
               : MOTES_OK;
}

motes_status motes_throws_prepare(motes_throws *throws, const motes_world *world,
                                  const motes_throw_def *def) {
    MOTES_REQUIRE(world);
    throws->world = world;
    throws->plan = motes_plan_of(&world->context);
    throws->def = defaults;
    MOTES_TRY(motes_sized_read("motes_throw_def", &throws->def, sizeof throws->def, def));
    MOTES_TRY(motes_check_properties("throw", properties, &throws->def));
    const motes_step_clock *clock = &world->context.clock;
    uint64_t layers = 1;
    throws->emitter = NULL;
    if (throws->def.emitter.id != 0) {
        const motes_emitter_state *emitter =
            motes_emitter_find(&world->context, throws->def.emitter);
        if (!emitter) {
            return MOTES_ERROR_NOT_FOUND;
        }
        if (emitter->effect) {
            return motes_refuse("throw", "emitter", "cannot be part of an effect");
        }
        MOTES_TRY(emitter->rules ? check_rules(emitter) : MOTES_OK);
        clock = &emitter->emission.clock;
        layers = emitter->def.layers;
        throws->emitter = emitter;
    }
    throws->animated = motes_animation_under_way(&world->context);
    throws->radius = (float)throws->def.radius;
    motes_derive_constants(&throws->constants, &throws->plan,
                           (motes_audience){throws->def.emitter, .layers = layers,
                                            .ruled = throws->emitter && throws->emitter->rules
                                                         ? throws->emitter
                                                         : NULL},
                           (float)motes_clock_dt(clock), throws->radius,
                           throws->emitter ? throws->emitter->def.position : vec3_all(0));
    return MOTES_OK;
}

motes_status motes_throws_check(const char *name, const motes_vec3 *values, size_t count) {
    if (count > 0 && !values) {
        return motes_refuse("throw", name, "is null");
    }
    for (size_t i = 0; i < 3 * count; i++) {
        MOTES_TRY(motes_check_range("throw", name, vec3_axis(values[i / 3], (int)(i % 3)),
                                    -MOTES_HUGE, MOTES_HUGE));
    }
    return MOTES_OK;
}

void motes_throws_launch(motes_throws *throws, uint32_t count, const motes_vec3 *positions,
                         const motes_vec3 *velocities) {
    throws->steps = 0;
    throws->last_dt = 0;
    throws->clock =
        throws->emitter ? throws->emitter->emission.clock : throws->world->context.clock;
    throws->born = motes_clock_ticks(&throws->clock, throws->world->context.steps);
    throws->batch =
        (motes_batch){.count = count,
                      .state = motes_batch_state(&throws->store),
                      .dt = {&throws->constants.dt, false},
                      .last_dt = {&throws->last_dt, false},
                      .radius = {&throws->radius, false},
                      .stuck_to = throws->constants.sticks_or_kills ? throws->stuck_to : NULL,
                      .beneath = throws->beneath,
                      .thrown_ages = throws->ages,
                      .reports_resting = true};
    motes_fill(throws->beneath, 0, count);
    memset(throws->stuck_to, 0, sizeof throws->stuck_to);
    for (uint32_t i = 0; i < motes_padded(count); i++) {
        VEC3_PUT(throws->store.x, i, positions[i < count ? i : 0]);
        VEC3_PUT(throws->store.v, i, velocities[i < count ? i : 0]);
    }
}

static void follow_keyframes(motes_throws *throws) {
    const motes_world *world = throws->world;
    if (throws->emitter) {
        const uint64_t step = throws->batch.step;
        const motes_step_clock clock =
            motes_clock_from(step, motes_clock_time(&throws->clock, step), world->context.step_rate,
                             motes_time_scale_in(&world->context.clock, throws->emitter, step));
        if (clock.seconds != throws->clock.seconds) {
            throws->clock = clock;
        }
        throws->constants.dt = (float)motes_clock_dt(&clock);
    }
    motes_derive_force_constants(&throws->constants, &throws->plan, throws->batch.step);
}

void motes_throws_step(motes_throws *throws) {
    throws->batch.step = throws->world->context.steps + throws->steps++;
    if (throws->animated) {
        follow_keyframes(throws);
    }
    if (throws->constants.dt == 0) {
        return;
    }
    /* In whole ticks, as a pool keeps them. */
    const uint64_t ticks = motes_clock_ticks(&throws->clock, throws->batch.step) - throws->born;
    throws->ages[0] = motes_min((float)ticks / MOTES_TICKS_PER_SECOND, MOTES_MAX_LIFE);
    throws->ages[1] = motes_min(throws->ages[0] + throws->constants.dt, MOTES_MAX_LIFE);
    motes_batch_step(&throws->batch, &throws->plan, &throws->constants);
    MOTES_FOR_LANES(i, throws->batch.faulty[word]) { /* where a particle would be removed */
        VEC3_PUT(throws->batch.state.x, i, vec3_all(NAN));
    }
    throws->last_dt = throws->constants.dt;
    if ((throws->world->context.steps + throws->steps) % MOTES_SNAP_PERIOD == 0) {
        throws->world->context.kernels->snap(throws->batch.state.v, throws->batch.count);
    }
}
