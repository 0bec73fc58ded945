#include "world/emission.h"

#include "world/state.h"

#include <math.h>

static double accrued(const motes_emission *emission, uint64_t step) {
    return emission->epoch_share + motes_clock_accrued(&emission->clock, emission->rate, step);
}

/* A rate such as 0.7 is not exact in binary, and must not come up a birth short for that. */
static double whole_births(double births) {
    return floor(births + births * 0x1p-50);
}

void motes_emission_retime(motes_emission *emission, const motes_emitter_def *def,
                           motes_ratio step_rate, uint64_t step) {
    bool running = emission->clock.steps > 0;
    double time = running ? motes_clock_time(&emission->clock, step) : 0;
    motes_step_clock clock = motes_clock_from(step, time, step_rate, def->time_scale);
    double rate = def->rate * emission->throttle;
    if (rate == emission->rate && clock.seconds == emission->clock.seconds &&
        clock.steps == emission->clock.steps) {
        return;
    }
    double births = running ? accrued(emission, step) : 0;
    emission->epoch_share = fmax(births - whole_births(births), 0);
    emission->clock = clock;
    emission->rate = rate;
}

static motes_birth_run births_due(const motes_emission *emission, uint64_t step) {
    double before = accrued(emission, step), after = accrued(emission, step + 1);
    double done = whole_births(before);
    motes_birth_run run = {.count = (uint64_t)(whole_births(after) - done)};
    if (run.count > 0) {
        run.spacing = 1 / (after - before);
        run.first_moment = (done + 1 - before) * run.spacing;
    }
    return run;
}

static uint64_t room_in(const motes_source *source) {
    uint64_t taken = (uint64_t)source->pool.live + source->births.count;
    return taken < source->capacity ? source->capacity - taken : 0;
}

/* Leaves each emitter's next run after its planned ones. False if they may not all fit. */
static bool propose_step(motes_world *world, uint32_t step, uint64_t world_room) {
    bool fits = true;
    uint64_t total = 0;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->emission.rate > 0) {
            motes_birth_run *run = &source->births.runs[source->births.run_count];
            *run = births_due(&source->emission, world->steps + step);
            run->step = step;
            fits = fits && run->count <= room_in(source);
            total += fits ? run->count : 0;
        }
    }
    return fits && total <= world_room;
}

static void accept_step(motes_world *world, uint64_t *world_room) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->emission.rate <= 0) {
            continue;
        }
        motes_birth_run *run = &source->births.runs[source->births.run_count];
        uint64_t room = room_in(source) < *world_room ? room_in(source) : *world_room;
        motes_admit_births(world, source, run, room);
        source->births.count += (uint32_t)run->count;
        source->births.run_count += run->count > 0;
        *world_room -= run->count;
    }
}

void motes_admit_births(motes_world *world, motes_source *source, motes_birth_run *run,
                        uint64_t room) {
    uint64_t refused = run->count > room ? run->count - room : 0;
    run->first_id = world->born;
    run->first_draw = source->emission.draws;
    source->emission.draws += run->count;
    run->count -= refused;
    source->born += run->count;
    source->refused += refused;
    world->born += run->count;
    world->refused += refused;
}

uint32_t motes_plan_births(motes_world *world, uint32_t steps) {
    uint64_t alive = 0;
    bool emitting = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        source->births.count = source->births.run_count = 0;
        alive += source->pool.live;
        emitting = emitting || source->emission.rate > 0;
    }
    if (!emitting) {
        return steps;
    }
    uint64_t world_room = world->capacity - alive;
    uint32_t planned = 0;
    /* The room at the first step is known exactly, so that one always goes ahead. */
    while (planned < steps && (propose_step(world, planned, world_room) || planned == 0)) {
        accept_step(world, &world_room);
        planned++;
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->births.count > 0) {
            source->births.first_place =
                motes_pool_open(&source->pool, world->kernels, source->births.count);
        }
    }
    return planned;
}
