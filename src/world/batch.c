#include "world/batch.h"

#include "kernels/vec3.h"
#include "world/batch_forces.h"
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

void motes_batch_step(motes_batch *batch, const motes_world *world,
                      const motes_dynamics *dynamics) {
    stage s;
    s.batch = batch;
    s.world = world;
    s.dynamics = dynamics;
    motes_scheme scheme = dynamics->method->scheme;

    accelerate(&s, batch->step);
    if (scheme != MOTES_DRIFT_KICK) {
        kick(&s, 0);
    }
    world->kernels->drift(&batch->state, batch->length, batch->count);
    if (scheme == MOTES_KICK_DRIFT_KICK && dynamics->has_fields) {
        accelerate(&s, batch->step + 1);
    }
    if (scheme != MOTES_KICK_DRIFT) {
        kick(&s, 1);
    }

    memset(batch->hit, 0, sizeof batch->hit);
    if (dynamics->collides) {
        motes_collide(batch, world, dynamics, s.acceleration);
    }
    memset(batch->non_finite, 0, sizeof batch->non_finite);
    world->kernels->find_non_finite(&batch->state, batch->count, batch->non_finite);
}
