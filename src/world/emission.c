#include "world/emission.h"

#include "platform/mix.h"
#include "world/capacity.h"
#include "world/state.h"
#include "world/tile_step.h"

static const motes_track *keys_of(const motes_source *source, size_t offset) {
    return motes_track_of(&source->object, offset);
}

float motes_time_scale_in(const motes_world *world, const motes_source *source, uint64_t step) {
    const motes_track *track = keys_of(source, offsetof(motes_emitter_def, time_scale));
    return track ? (float)motes_track_mean(track, 0, motes_clock_time(&world->clock, step),
                                           motes_clock_time(&world->clock, step + 1))
                 : source->def.time_scale;
}

void motes_emission_retime(const motes_world *world, motes_source *source) {
    motes_emission *emission = &source->emission;
    const motes_emitter_def *def = &source->def;
    if (source->idle) {
        return;
    }
    double time = emission->clock.steps > 0 ? motes_clock_time(&emission->clock, world->steps) : 0;
    float scale = motes_time_scale_in(world, source, world->steps);
    motes_step_clock clock = motes_clock_from(world->steps, time, world->step_rate, scale);
    /* A snapshot takes it that the clock has run at the def's scale since its epoch. */
    if (clock.seconds != emission->clock.seconds || clock.steps != emission->clock.steps ||
        scale != def->time_scale) {
        emission->clock = clock;
        source->dynamics.revision = 0;
    }
    emission->scheduled = def->rate > 0 || source->object.tracks || emission->accrual.rate > 0;
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        emission->scheduled |= def->bursts[b].count > 0;
    }
}

static double clamp(double value, double min, double max) {
    return value < min ? min : value > max ? max : value;
}

/* With a hair added: a rate such as 0.7 is not exact in binary, and must not come up a birth short.
 */
static double accrued(const motes_accrual *accrual, double time) {
    double running = clamp(time, accrual->start, accrual->stop);
    double since = running - clamp(accrual->epoch_time, accrual->start, accrual->stop);
    return accrual->epoch_share + accrual->rate * (since > 0 ? since + running * 0x1p-49 : 0);
}

motes_interval motes_window_in(const motes_world *world, const motes_source *source,
                               uint64_t step) {
    const double from = motes_clock_time(&source->emission.clock, step),
                 to = motes_clock_time(&source->emission.clock, step + 1);
    const double begins = motes_clock_time(&world->clock, step),
                 ends = motes_clock_time(&world->clock, step + 1);
    if (!(from < to)) {
        return (motes_interval){0, 0, begins, begins};
    }
    const double first = (clamp(source->def.start, from, to) - from) / (to - from),
                 last = (clamp(source->def.stop, from, to) - from) / (to - from);
    return (motes_interval){first, last, begins + (ends - begins) * first,
                            ends - (ends - begins) * (1 - last)};
}

/* The mean over the window, which makes births add up to the integral of the keys. */
static double mean_in(const motes_track *track, double unkeyed, motes_interval window) {
    return track ? motes_track_mean(track, 0, window.from, window.to) : unkeyed;
}

double motes_density_in(const motes_source *source, motes_interval window) {
    return mean_in(keys_of(source, offsetof(motes_emitter_def, density)), source->def.density,
                   window) *
           source->emission.throttle;
}

motes_flow motes_accrue(const motes_world *world, const motes_source *source, uint64_t step,
                        motes_accrual *accrual) {
    const motes_emitter_def *def = &source->def;
    double from = motes_clock_time(&source->emission.clock, step),
           to = motes_clock_time(&source->emission.clock, step + 1);
    const motes_track *track = keys_of(source, offsetof(motes_emitter_def, rate));
    double rate = track ? mean_in(track, 0, motes_window_in(world, source, step)) : def->rate;
    rate *= source->emission.throttle;
    if (rate != accrual->rate || def->start != accrual->start || def->stop != accrual->stop) {
        double births = accrued(accrual, from);
        *accrual = (motes_accrual){
            rate, def->start, def->stop, from, births - floor(births), accrual->travel_share};
    }
    motes_flow flow = {accrued(accrual, from), accrued(accrual, to), 0, 0, track};
    if (flow.after > flow.before) {
        flow.first = def->start > from ? (def->start - from) / (to - from) : 0;
        flow.spacing = 1 / (rate * (to - from));
    }
    return flow;
}

static motes_birth_run run_of(motes_flow flow) {
    double done = floor(flow.before);
    return (motes_birth_run){.count = (uint64_t)fmin(floor(flow.after) - done, 1e18),
                             .first_moment = flow.first + (done + 1 - flow.before) * flow.spacing,
                             .spacing = flow.spacing,
                             .warped_by = flow.warped_by};
}

static motes_flow travel(const motes_world *world, const motes_source *source, uint64_t step,
                         motes_accrual *accrual) {
    const motes_track *path = keys_of(source, offsetof(motes_emitter_def, position));
    const motes_interval window = motes_window_in(world, source, step);
    double births = path ? motes_density_in(source, window) : 0;
    births *= births > 0 ? motes_track_distance(path, window.from, window.to) : 0;
    if (!(births > 0)) {
        return (motes_flow){0};
    }
    motes_flow flow = {accrual->travel_share, accrual->travel_share + births * (1 + 0x1p-40),
                       window.first, (window.last - window.first) / births, path};
    accrual->travel_share = flow.after - floor(flow.after);
    return flow;
}

uint64_t motes_thinned(const motes_source *source, uint64_t count, uint64_t salt) {
    if (source->emission.throttle == 1) {
        return count;
    }
    double dither = (double)(motes_mix64(~source->key + salt) >> 40) * 0x1p-24;
    return (uint64_t)((double)count * source->emission.throttle + dither);
}

double motes_bursts_by(const motes_burst *burst, double time) {
    double since = time - burst->time + 0.5 / MOTES_TICKS_PER_SECOND;
    if (since < 0 || burst->interval == 0) {
        return since >= 0;
    }
    double times = floor(since / burst->interval) + 1;
    return burst->times ? fmin(times, burst->times) : times;
}

uint64_t motes_opening_bursts(const motes_emitter_def *def) {
    uint64_t count = 0;
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        count += def->bursts[b].count * (uint64_t)motes_bursts_by(&def->bursts[b], 0);
    }
    return count;
}

static motes_birth_run burst_run(const motes_source *source, const motes_burst *burst,
                                 uint64_t step) {
    const motes_step_clock *clock = &source->emission.clock;
    double from = motes_clock_time(clock, step), to = motes_clock_time(clock, step + 1);
    double done = motes_bursts_by(burst, from), due = motes_bursts_by(burst, to) - done;
    if (due <= 0) {
        return (motes_birth_run){0};
    }
    uint64_t each = motes_thinned(source, burst->count, (uint64_t)done);
    return (motes_birth_run){.group = (uint32_t)each,
                             .count = (uint64_t)due * each,
                             .first_moment =
                                 (burst->time + done * burst->interval - from) / (to - from),
                             .spacing = burst->interval / (to - from)};
}

static uint64_t propose(motes_births *births, motes_birth_run run, uint32_t step) {
    run.step = step;
    if (run.count > 0) {
        births->runs[births->run_count + births->proposed++] = run;
    }
    return run.count;
}

static uint64_t propose_runs(const motes_world *world, motes_source *source, uint32_t step) {
    motes_births *births = &source->births;
    motes_accrual *accrual = &births->proposed_accrual;
    uint64_t number = world->steps + step;
    births->proposed = 0;
    *accrual = source->emission.accrual;
    uint64_t wanted = propose(births, run_of(motes_accrue(world, source, number, accrual)), step);
    if (source->object.tracks) {
        wanted += propose(births, run_of(travel(world, source, number, accrual)), step);
    }
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        if (source->def.bursts[b].count > 0) {
            wanted += propose(births, burst_run(source, &source->def.bursts[b], number), step);
        }
    }
    return wanted;
}

static uint64_t room_in(const motes_source *source) {
    uint64_t taken = (uint64_t)source->pool.live + source->births.count;
    return taken < source->capacity ? source->capacity - taken : 0;
}

/* A sub-emitter's births wait for its parent's step. */
static bool is_planned(const motes_source *source) {
    return source->emission.scheduled && source->def.parent.id == 0 && !source->idle;
}

/* False if the step's births may not all fit. */
static bool propose_step(motes_world *world, uint32_t step, uint64_t world_room) {
    uint64_t total = 0;
    bool fits = true;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (!is_planned(source)) {
            continue;
        }
        if (source->births.run_count + MOTES_RUNS_PER_STEP > MOTES_MAX_RUNS) {
            return false;
        }
        uint64_t wanted = propose_runs(world, source, step);
        /* Each run may round up in this shard. */
        wanted =
            world->shard_count > 1 ? wanted / world->shard_count + source->births.proposed : wanted;
        fits = fits && wanted <= room_in(source);
        total += fits ? wanted : 0;
    }
    return fits && total <= world_room;
}

void motes_admit_births(motes_world *world, motes_source *source, motes_birth_run *run,
                        uint64_t room) {
    uint64_t whole = run->count, shards = world->shard_count;
    if (shards > 1) {
        run->skipped =
            (uint32_t)((world->shard_index + shards - source->emission.draws % shards) % shards);
        run->count = (whole + shards - 1 - run->skipped) / shards;
    }
    uint64_t elsewhere = whole - run->count, refused = run->count > room ? run->count - room : 0;
    run->first_id = world->born + run->skipped;
    run->first_draw = source->emission.draws + run->skipped;
    run->count -= refused;
    if (run->count > 0 && world->owners.runs) {
        motes_owners_add(world, source, run->first_id);
    }
    source->emission.draws += whole;
    source->born += run->count;
    source->refused += refused;
    world->born += whole - refused;
    world->born_elsewhere += elsewhere;
    world->refused += refused;
}

static void grow_to_fit(motes_world *world, motes_source *source, uint64_t births,
                        uint64_t world_room) {
    births = births < world_room ? births : world_room;
    if (births > room_in(source)) {
        motes_grow_for(world, source, (uint64_t)source->pool.live + source->births.count + births);
    }
}

void motes_grow_for_births(motes_world *world) {
    const uint64_t world_room = world->capacity - motes_particle_count(world);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (is_planned(source)) {
            source->births.count = source->births.run_count = 0;
            grow_to_fit(world, source, propose_runs(world, source, 0), world_room);
        }
    }
}

void motes_admit_in_pass(motes_world *world, motes_source *source, motes_birth_run *run,
                         uint64_t *world_room) {
    grow_to_fit(world, source, (run->count + world->shard_count - 1) / world->shard_count,
                *world_room);
    uint64_t room = room_in(source);
    motes_admit_births(world, source, run, room < *world_room ? room : *world_room);
    source->births.count += (uint32_t)run->count;
    *world_room -= run->count;
}

static void accept_step(motes_world *world, uint64_t *world_room) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (!is_planned(source)) {
            continue;
        }
        motes_births *births = &source->births;
        source->emission.accrual = births->proposed_accrual;
        for (uint32_t r = 0; r < births->proposed; r++) {
            motes_admit_in_pass(world, source, &births->runs[births->run_count++], world_room);
        }
    }
}

uint32_t motes_plan_births(motes_world *world, uint32_t steps, uint64_t *world_room) {
    uint64_t alive = 0;
    bool emitting = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        source->births.count = source->births.run_count = 0;
        alive += source->pool.live;
        emitting = emitting || is_planned(source);
    }
    *world_room = world->capacity - alive;
    if (!emitting) {
        return steps;
    }
    uint32_t planned = 0;
    /* The room at the first step is known exactly, so that one always goes ahead. */
    while (planned < steps && (propose_step(world, planned, *world_room) || planned == 0)) {
        accept_step(world, world_room);
        planned++;
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->births.count > 0) {
            motes_close_tail_gaps(world, source);
            source->births.first_place =
                motes_pool_open(&source->pool, world->kernels, source->births.count);
        }
    }
    return planned;
}
