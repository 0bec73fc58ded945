#include "step/effects/instance_flow.h"

#include "time/bounds.h"

static const motes_track *rate_keyframes(const motes_emitter_state *emitter) {
    return motes_track_of(&emitter->object, offsetof(motes_emitter_def, rate));
}

motes_interval motes_instance_window(const motes_emitter_state *emitter,
                                     const motes_instance_state *instance, uint64_t step) {
    const motes_emitter_def *def = &emitter->def;
    const double begins = motes_clock_time(&instance->clock, step),
                 ends = motes_clock_time(&instance->clock, step + 1);
    if (!(begins < ends && def->time_scale > 0)) {
        return (motes_interval){0, 0, begins, begins};
    }
    const double from = motes_lesser(motes_greater(def->start / def->time_scale, begins), ends);
    const double to = motes_lesser(motes_greater(def->stop / def->time_scale, begins), ends);
    return (motes_interval){(from - begins) / (ends - begins), (to - begins) / (ends - begins),
                            from, to};
}

/* With a hair added: a rate such as 0.7 is not exact in binary, and must not come up a birth short.
 */
static double accrued(const motes_emitter_state *emitter, const motes_track *track, double time) {
    const motes_emitter_def *def = &emitter->def;
    const double start = def->start / def->time_scale, end = time * (1 + 0x1p-49);
    const double births =
        track ? motes_track_integrate(track, 0, start, end, 0) : def->rate * (end - start);
    return births * def->time_scale * emitter->emission.throttle;
}

motes_flow motes_instance_flow(const motes_emitter_state *emitter, motes_interval window) {
    const motes_track *track = rate_keyframes(emitter);
    if (!(window.from < window.to) || (!track && emitter->def.rate == 0)) {
        return (motes_flow){0};
    }
    const double before = accrued(emitter, track, window.from),
                 after = accrued(emitter, track, window.to);
    return (motes_flow){before, after, window.first,
                        (window.last - window.first) / (after - before), track};
}

static bool stays_zero(const motes_track *track, double value, double time) {
    const motes_key *last = track ? &track->keys[track->count - 1] : NULL;
    return last ? time >= last->time && last->value[0] == 0 : value == 0;
}

bool motes_has_births_after(const motes_emitter_state *emitter, double time) {
    const motes_emitter_def *def = &emitter->def;
    const double own_time = time * def->time_scale;
    const motes_track *density =
        motes_track_of(&emitter->object, offsetof(motes_emitter_def, density));
    bool any = own_time < def->stop && !(stays_zero(rate_keyframes(emitter), def->rate, time) &&
                                         stays_zero(density, def->density, time));
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        any = any || (burst->count > 0 &&
                      motes_bursts_by(burst, own_time) < motes_bursts_by(burst, INFINITY));
    }
    return any && def->time_scale > 0;
}
