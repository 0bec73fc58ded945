#include "world/batch.h"

#include "kernels/vec3.h"
#include "world/batch_forces.h"
#include "world/bodies.h"
#include "world/collide.h"
#include "world/state.h"

typedef struct stage {
    motes_batch *batch;
    const motes_world *world;
    const motes_dynamics *dynamics;
    motes_lanes acceleration[3];
    float summed[3][MOTES_BATCH];
} stage;

static void accelerate(stage *s, uint64_t step) {
    const motes_batch *batch = s->batch;
    bool varies = s->dynamics->has_fields || batch->force[0].at;
    float *const summed[3] = {s->summed[0], s->summed[1], s->summed[2]};
    for (int axis = 0; axis < 3; axis++) {
        const float *gravity = &s->dynamics->gravity[axis];
        s->acceleration[axis] = (motes_lanes){varies ? summed[axis] : gravity, varies};
        if (varies) {
            motes_fill(summed[axis], *gravity, batch->count);
        }
    }
    if (s->dynamics->has_fields) {
        motes_add_fields(batch, s->world, s->dynamics, step, summed);
    }
    if (batch->force[0].at) {
        s->world->kernels->add_force(batch->force, batch->mass, batch->count, summed);
    }
    if (varies && s->world->locked_axis >= 0) {
        motes_fill(summed[s->world->locked_axis], 0, batch->count);
    }
}

static bool is_usual(motes_lanes length, const motes_dynamics *dynamics) {
    return !length.varies && *length.at == dynamics->length;
}

static void kick(const stage *s, int which) {
    const motes_batch *batch = s->batch;
    const motes_dynamics *dynamics = s->dynamics;
    const motes_method *method = dynamics->method;
    motes_kick factors = {{&dynamics->decay[which], false},
                          {&dynamics->gain[which], false},
                          {s->acceleration[0], s->acceleration[1], s->acceleration[2]},
                          dynamics->wind};
    float decay[MOTES_BATCH], gain[MOTES_BATCH];
    motes_lanes last_length = method->remembers ? batch->last_length : batch->length;
    motes_kick_span span = {last_length, batch->length, method->earlier[which],
                            method->later[which], dynamics->drag};
    if (!is_usual(batch->length, dynamics) || !is_usual(last_length, dynamics)) {
        s->world->kernels->kick_factors(&span, batch->count, decay, gain);
        factors.decay = (motes_lanes){decay, true};
        factors.gain = (motes_lanes){gain, true};
    }
    if (dynamics->has_brakes) {
        motes_brake_before(batch, s->world, dynamics, &span);
    }
    s->world->kernels->kick(&factors, batch->state.v, batch->count);
    if (dynamics->has_brakes) {
        motes_brake_after(batch, s->world, dynamics, &span);
    }
}

void motes_batch_in_pool(motes_batch *batch, const motes_pool *pool, const motes_dynamics *dynamics,
                         size_t first, uint32_t count, float *length) {
    *batch = (motes_batch){
        .count = count,
        .state = motes_pool_state(pool, first),
        .length = {&dynamics->length, false},
        .last_length = motes_pool_lanes(pool, MOTES_C_LAST_LENGTH, first),
        .radius = motes_pool_lanes(pool, MOTES_C_RADIUS, first),
        .mass = motes_pool_lanes(pool, MOTES_C_MASS, first),
        .anchor = pool->column[MOTES_C_ANCHOR] ? pool->column[MOTES_C_ANCHOR] + first : NULL};
    batch->beneath = pool->column[MOTES_C_BENEATH] ? pool->column[MOTES_C_BENEATH] + first : NULL;
    memcpy(batch->dead, pool->dead + first / 64, motes_mask_words(count) * sizeof(uint64_t));
    for (int axis = 0; pool->column[MOTES_C_FORCE] && axis < 3; axis++) {
        batch->force[axis] = motes_pool_lanes(pool, MOTES_C_FORCE + axis, first);
    }
    const float *scale = pool->column[MOTES_C_TIME_SCALE];
    if (scale) {
        for (uint32_t i = 0; i < motes_padded(count); i++) {
            length[i] = dynamics->length * scale[first + i];
        }
        batch->length = (motes_lanes){length, true};
    }
}

static void begin(stage *s, motes_batch *batch, const motes_world *world,
                  const motes_dynamics *dynamics) {
    s->batch = batch;
    s->world = world;
    s->dynamics = dynamics;
}

static void integrate(stage *s, bool drifts) {
    const motes_batch *batch = s->batch;
    motes_scheme scheme = s->dynamics->method->scheme;
    accelerate(s, batch->step);
    if (scheme != MOTES_DRIFT_KICK) {
        kick(s, 0);
    }
    if (drifts) {
        s->world->kernels->drift(&batch->state, batch->length, batch->count);
    }
    if (drifts && scheme == MOTES_KICK_DRIFT_KICK && s->dynamics->has_fields) {
        accelerate(s, batch->step + 1);
    }
    if (scheme != MOTES_KICK_DRIFT) {
        kick(s, 1);
    }
}

void motes_batch_kick(motes_batch *batch, const motes_world *world,
                      const motes_dynamics *dynamics) {
    stage s;
    begin(&s, batch, world, dynamics);
    integrate(&s, false);
}

static void collide_cores(motes_batch *batch, const motes_world *world,
                          const motes_dynamics *dynamics) {
    static const float zero = 0;
    const motes_lanes unforced[3] = {{&zero, false}, {&zero, false}, {&zero, false}};
    const motes_lanes radius = batch->radius;
    float core[MOTES_BATCH];
    for (uint32_t i = 0; i < (radius.varies ? motes_padded(batch->count) : 1); i++) {
        core[i] = radius.at[i] * MOTES_CORE_SHARE;
    }
    batch->radius.at = core;
    motes_collide(batch, world, dynamics, unforced);
    batch->radius = radius;
}

static bool skim(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics) {
    return dynamics->skims && !dynamics->has_fields && !dynamics->has_brakes && !batch->solved &&
           !batch->newborn && !batch->impacts && !batch->force[0].at &&
           is_usual(batch->length, dynamics) &&
           (!dynamics->method->remembers || is_usual(batch->last_length, dynamics)) &&
           world->kernels->skim(&dynamics->skim, &batch->state, batch->radius, batch->count,
                                batch->dead, batch->hit, batch->speed_in, batch->turns);
}

void motes_batch_step(motes_batch *batch, const motes_world *world,
                      const motes_dynamics *dynamics) {
    memset(batch->non_finite, 0, sizeof batch->non_finite);
    memset(batch->hit, 0, sizeof batch->hit);
    if (skim(batch, world, dynamics)) {
        return;
    }
    memset(batch->hit, 0, sizeof batch->hit);
    if (batch->turns) {
        memset(batch->turns->lanes, 0, sizeof batch->turns->lanes);
    }
    if (!batch->solved) {
        stage s;
        begin(&s, batch, world, dynamics);
        integrate(&s, true);
        if (dynamics->collides) {
            motes_collide(batch, world, dynamics, s.acceleration);
        }
    } else if (dynamics->collides) {
        collide_cores(batch, world, dynamics);
    }
    world->kernels->find_non_finite(&batch->state, batch->count, batch->non_finite);
}
