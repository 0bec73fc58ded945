#include "world/flight.h"

#include "kernels/vec3.h"
#include "platform/error.h"
#include "platform/sized.h"
#include "world/anchor.h"
#include "world/animation.h"
#include "world/state.h"

static const motes_throw_def defaults = {.size = sizeof defaults, .steps = 600};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_throw_def, steps, MOTES_P_CHOICE, 0, 1e6),
    MOTES_PROPERTY(motes_throw_def, radius, MOTES_P_DOUBLE, 0, MOTES_HUGE),
    {0}};

void motes_throw_def_init(motes_throw_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

motes_status motes_flight_prepare(motes_flight *flight, const motes_world *world,
                                  const motes_throw_def *def) {
    MOTES_REQUIRE(world);
    flight->world = world;
    flight->def = defaults;
    MOTES_TRY(motes_sized_read("motes_throw_def", &flight->def, sizeof flight->def, def));
    MOTES_TRY(motes_check_properties("throw", properties, &flight->def));
    const motes_step_clock *clock = &world->clock;
    uint64_t layers = 1;
    flight->source = NULL;
    if (flight->def.emitter.id != 0) {
        const motes_source *source = motes_source_find(world, flight->def.emitter);
        if (!source) {
            return MOTES_ERROR_NOT_FOUND;
        }
        clock = &source->emission.clock;
        layers = source->def.layers;
        flight->source = source;
    }
    flight->keyed = motes_animation_under_way(world);
    flight->radius = (float)flight->def.radius;
    motes_dynamics_derive(&flight->dynamics, world, flight->def.emitter, layers,
                          (float)motes_clock_length(clock), flight->radius);
    return MOTES_OK;
}

motes_status motes_flight_check(const char *name, const motes_vec3 *values, size_t count) {
    if (count > 0 && !values) {
        return motes_refuse("throw", name, "is null");
    }
    for (size_t i = 0; i < 3 * count; i++) {
        MOTES_TRY(motes_check_range("throw", name, vec3_axis(values[i / 3], (int)(i % 3)),
                                    -MOTES_HUGE, MOTES_HUGE));
    }
    return MOTES_OK;
}

void motes_flight_launch(motes_flight *flight, uint32_t count, const motes_vec3 *positions,
                         const motes_vec3 *velocities) {
    flight->steps = 0;
    flight->last_length = 0;
    flight->batch = (motes_batch){.count = count,
                                  .state = motes_batch_state(&flight->store),
                                  .length = {&flight->dynamics.length, false},
                                  .last_length = {&flight->last_length, false},
                                  .radius = {&flight->radius, false},
                                  .anchor = flight->dynamics.catches ? flight->anchor : NULL,
                                  .beneath = flight->beneath,
                                  .notes_touches = true};
    motes_fill(flight->beneath, 0, count);
    memset(flight->anchor, 0, sizeof flight->anchor);
    for (uint32_t i = 0; i < motes_padded(count); i++) {
        VEC3_PUT(flight->store.x, i, positions[i < count ? i : 0]);
        VEC3_PUT(flight->store.v, i, velocities[i < count ? i : 0]);
    }
}

static void follow_keys(motes_flight *flight) {
    const motes_world *world = flight->world;
    if (flight->source) {
        motes_step_clock clock = motes_clock_from(
            0, 0, world->step_rate, motes_time_scale_in(world, flight->source, flight->batch.step));
        flight->dynamics.length = (float)motes_clock_length(&clock);
    }
    motes_dynamics_derive_forces(&flight->dynamics, world, flight->batch.step);
}

void motes_flight_step(motes_flight *flight) {
    flight->batch.step = flight->world->steps + flight->steps++;
    if (flight->keyed) {
        follow_keys(flight);
    }
    if (flight->dynamics.length == 0) {
        return;
    }
    motes_batch_step_free(&flight->batch, flight->world, &flight->dynamics);
    flight->last_length = flight->dynamics.length;
    if ((flight->world->steps + flight->steps) % MOTES_SNAP_PERIOD == 0) {
        flight->world->kernels->snap(flight->batch.state.v, flight->batch.count);
    }
}
