#include "step/emit/flow.h"

#include "base/mix.h"

static const motes_track *track_of(const motes_emitter_state *emitter, size_t offset) {
    return motes_track_of(&emitter->object, offset);
}

float motes_time_scale_in(const motes_step_clock *world_clock, const motes_emitter_state *emitter,
                          uint64_t step) {
    const motes_track *track = track_of(emitter, offsetof(motes_emitter_def, time_scale));
    return track ? (float)motes_track_mean(track, 0, motes_clock_time(world_clock, step),
                                           motes_clock_time(world_clock, step + 1))
                 : emitter->def.time_scale;
}

void motes_emission_retime(motes_emitter_state *emitter, const motes_step_clock *world_clock,
                           motes_ratio step_rate, uint64_t step) {
    motes_emission *emission = &emitter->emission;
    const motes_emitter_def *def = &emitter->def;
    if (emitter->idle) {
        return;
    }
    double time = emission->clock.steps > 0 ? motes_clock_time(&emission->clock, step) : 0;
    float scale = motes_time_scale_in(world_clock, emitter, step);
    motes_step_clock clock = motes_clock_from(step, time, step_rate, scale);
    /* A snapshot takes it that the clock has run at the def's scale since its epoch. */
    if (clock.seconds != emission->clock.seconds || clock.steps != emission->clock.steps ||
        scale != def->time_scale) {
        emission->clock = clock;
        emitter->constants.revision = 0;
    }
    emission->scheduled = def->rate > 0 || emitter->object.tracks || emission->accrual.rate > 0;
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        emission->scheduled |= def->bursts[b].count > 0;
    }
}

static double clamp(double value, double min, double max) {
    return value < min ? min : value > max ? max : value;
}

/* The births by rate up to `time`, with a hair added: a rate such as 0.7 is not exact in binary,
 * and must not come up a birth short. */
static double accrued(const motes_accrual *accrual, double time) {
    double running = clamp(time, accrual->start, accrual->stop);
    double since = running - clamp(accrual->epoch_time, accrual->start, accrual->stop);
    return accrual->epoch_share + accrual->rate * (since > 0 ? since + running * 0x1p-49 : 0);
}

motes_interval motes_window_in(const motes_step_clock *world_clock,
                               const motes_emitter_state *emitter, uint64_t step) {
    const double from = motes_clock_time(&emitter->emission.clock, step),
                 to = motes_clock_time(&emitter->emission.clock, step + 1);
    const double begins = motes_clock_time(world_clock, step),
                 ends = motes_clock_time(world_clock, step + 1);
    if (!(from < to)) {
        return (motes_interval){0, 0, begins, begins};
    }
    const double first = (clamp(emitter->def.start, from, to) - from) / (to - from),
                 last = (clamp(emitter->def.stop, from, to) - from) / (to - from);
    return (motes_interval){first, last, begins + (ends - begins) * first,
                            ends - (ends - begins) * (1 - last)};
}

/* The mean over the window, which makes births add up to the integral of the keyframes. */
static double mean_in(const motes_track *track, double constant, motes_interval window) {
    return track ? motes_track_mean(track, 0, window.from, window.to) : constant;
}

double motes_density_in(const motes_emitter_state *emitter, motes_interval window) {
    return mean_in(track_of(emitter, offsetof(motes_emitter_def, density)), emitter->def.density,
                   window) *
           emitter->emission.throttle;
}

motes_flow motes_accrue(const motes_step_clock *world_clock, const motes_emitter_state *emitter,
                        uint64_t step, motes_accrual *accrual) {
    const motes_emitter_def *def = &emitter->def;
    double from = motes_clock_time(&emitter->emission.clock, step),
           to = motes_clock_time(&emitter->emission.clock, step + 1);
    const motes_track *track = track_of(emitter, offsetof(motes_emitter_def, rate));
    double rate =
        track ? mean_in(track, 0, motes_window_in(world_clock, emitter, step)) : def->rate;
    rate *= emitter->emission.throttle;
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

motes_flow motes_accrue_travel(const motes_step_clock *world_clock,
                               const motes_emitter_state *emitter, uint64_t step,
                               motes_accrual *accrual) {
    const motes_track *path = track_of(emitter, offsetof(motes_emitter_def, position));
    const motes_interval window = motes_window_in(world_clock, emitter, step);
    double births = path ? motes_density_in(emitter, window) : 0;
    births *= births > 0 ? motes_track_distance(path, window.from, window.to) : 0;
    if (!(births > 0)) {
        return (motes_flow){0};
    }
    motes_flow flow = {accrual->travel_share, accrual->travel_share + births * (1 + 0x1p-40),
                       window.first, (window.last - window.first) / births, path};
    accrual->travel_share = flow.after - floor(flow.after);
    return flow;
}

uint64_t motes_thinned(const motes_emitter_state *emitter, uint64_t count, uint64_t salt) {
    if (emitter->emission.throttle == 1) {
        return count;
    }
    double dither = (double)(motes_mix64(~emitter->random_key + salt) >> 40) * 0x1p-24;
    return (uint64_t)((double)count * emitter->emission.throttle + dither);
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
        if (def->bursts[b].count > 0) {
            count += def->bursts[b].count * (uint64_t)motes_bursts_by(&def->bursts[b], 0);
        }
    }
    return count;
}
