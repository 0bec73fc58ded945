#include "world/batch_forces.h"

#include "world/state.h"

static void add_noise(const motes_batch *batch, const motes_kernels *kernels,
                      const motes_swirls *swirls, double phase, float *const acceleration[3]) {
    motes_swirl layers[MOTES_MAX_SWIRLS];
    uint32_t count = motes_swirls_at(swirls, phase, layers);
    for (uint32_t layer = 0; layer < count; layer++) {
        kernels->add_swirl(&layers[layer], &batch->state, batch->count, acceleration);
    }
}

static void add_custom(const motes_batch *batch, const motes_kernels *kernels,
                       const motes_force_record *force, motes_emitter emitter, double time,
                       float *const acceleration[3]) {
    float written[3][MOTES_BATCH];
    motes_force_tile tile = {
        .size = sizeof tile, .count = batch->count, .emitter = emitter, .time = time};
    motes_field field = force->field;
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(written[axis], 0, batch->count);
        tile.position[axis] = batch->state.x[axis];
        tile.velocity[axis] = batch->state.v[axis];
        field.custom[axis] = tile.acceleration[axis] = written[axis];
    }
    force->callback(force->user, &tile);
    kernels->add_field(&field, &batch->state, batch->count, acceleration);
}

/* Slow motion keeps the core of the world's step, so that it does not change a particle's path. */
static void add_with_core(const motes_batch *batch, const motes_world *world,
                          const motes_dynamics *dynamics, motes_field field,
                          float *const acceleration[3]) {
    field.core = (motes_core){motes_max((float)motes_clock_length(&world->clock), dynamics->length),
                              batch->length, dynamics->method->scheme == MOTES_DRIFT_KICK};
    world->kernels->add_field(&field, &batch->state, batch->count, acceleration);
}

void motes_add_fields(const motes_batch *batch, const motes_world *world,
                      const motes_dynamics *dynamics, uint64_t step, float *const acceleration[3]) {
    double time = motes_clock_time(&world->clock, step);
    for (uint32_t f = 0; f < motes_count_of(world, MOTES_FORCES); f++) {
        motes_force_record scratch;
        const motes_force_record *force = motes_force_in_step(world, f, batch->step, &scratch);
        if (motes_force_role_on(force, dynamics->layers) != MOTES_ROLE_FIELD) {
            continue;
        }
        if (force->def.type == MOTES_FORCE_CURL_NOISE) {
            add_noise(batch, world->kernels, &force->swirls,
                      motes_force_phase(force, time, world->prewarming), acceleration);
        } else if (force->def.type == MOTES_FORCE_CUSTOM) {
            add_custom(batch, world->kernels, force, dynamics->emitter, time, acceleration);
        } else if (force->has_core) {
            add_with_core(batch, world, dynamics, force->field, acceleration);
        } else {
            world->kernels->add_field(&force->field, &batch->state, batch->count, acceleration);
        }
    }
}

static void brake_all(const motes_batch *batch, const motes_world *world, uint64_t layers,
                      motes_force_role role, motes_brake_span span, bool backward) {
    uint32_t count = span.share > 0 ? motes_count_of(world, MOTES_FORCES) : 0;
    for (uint32_t f = 0; f < count; f++) {
        motes_force_record scratch;
        const motes_force_record *force =
            motes_force_in_step(world, backward ? count - 1 - f : f, batch->step, &scratch);
        if (motes_force_role_on(force, layers) == role) {
            world->kernels->brake(&force->brake, &span, &batch->state, batch->count);
        }
    }
}

void motes_brake_before(const motes_batch *batch, const motes_world *world,
                        const motes_dynamics *dynamics, const motes_kick_span *span) {
    brake_all(batch, world, dynamics->layers, MOTES_ROLE_DRAG,
              (motes_brake_span){span->length, span->last_length, span->earlier}, false);
}

void motes_brake_after(const motes_batch *batch, const motes_world *world,
                       const motes_dynamics *dynamics, const motes_kick_span *span) {
    /* Backward, so that a Verlet step is symmetric in time, and second order. */
    brake_all(batch, world, dynamics->layers, MOTES_ROLE_DRAG,
              (motes_brake_span){span->length, span->length, span->later}, true);
    brake_all(batch, world, dynamics->layers, MOTES_ROLE_LIMIT,
              (motes_brake_span){span->length, span->length, 1}, false);
}
