/* When an effect's emitter gives birth for one instance. It all follows from the instance's
 * time, so an instance keeps no counters.
 *
 * Keyframes and a window's `from` and `to` are in the instance's time. The emitter's own runs
 * `time_scale` times as fast. */
#ifndef MOTES_STEP_EFFECTS_INSTANCE_FLOW_H
#define MOTES_STEP_EFFECTS_INSTANCE_FLOW_H

#include "step/emit/flow.h"
#include "time/bounds.h"

static inline const motes_track *motes_rate_keyframes(const motes_emitter_state *emitter) {
    return motes_track_of(&emitter->object, offsetof(motes_emitter_def, rate));
}

/* As motes_window_in. */
static inline motes_interval motes_instance_window(const motes_emitter_state *emitter,
                                                   const motes_instance_state *instance,
                                                   uint64_t step) {
    const motes_emitter_def *def = &emitter->def;
    const double begins = motes_clock_time(&instance->clock, step),
                 ends = motes_clock_time(&instance->clock, step + 1);
    if (!(begins < ends && def->time_scale > 0)) {
        return (motes_interval){0, 0, begins, begins};
    }
    const double end = def->parent.id == 0 ? instance->def.duration : INFINITY;
    if (def->start == 0 && def->stop == INFINITY && begins >= 0 && ends <= end) {
        return (motes_interval){0, 1, begins, ends};
    }
    const double from = motes_lesser(motes_greater(def->start / def->time_scale, begins), ends);
    const double stop = motes_lesser(def->stop / def->time_scale, end);
    const double to = motes_lesser(motes_greater(stop, begins), ends);
    return (motes_interval){(from - begins) / (ends - begins), (to - begins) / (ends - begins),
                            from, to};
}

/* With a hair added: a rate such as 0.7 is not exact in binary, and must not come up a birth short.
 */
static inline double motes_instance_accrued(const motes_emitter_state *emitter,
                                            const motes_track *track, double time) {
    const motes_emitter_def *def = &emitter->def;
    const double start = def->start / def->time_scale, end = time * (1 + 0x1p-49);
    const double births =
        track ? motes_track_integrate(track, 0, start, end, 0) : def->rate * (end - start);
    return births * def->time_scale * emitter->emission.throttle;
}

/* The births by rate in a window from motes_instance_window. */
static inline motes_flow motes_instance_flow(const motes_emitter_state *emitter,
                                             motes_interval window) {
    const motes_track *track = motes_rate_keyframes(emitter);
    if (!(window.from < window.to) || (!track && emitter->def.rate == 0)) {
        return (motes_flow){0};
    }
    const double before = motes_instance_accrued(emitter, track, window.from),
                 after = motes_instance_accrued(emitter, track, window.to);
    return (motes_flow){before, after, window.first,
                        (window.last - window.first) / (after - before), track};
}

/* Whether an emitter with no parent has births after this time of an instance's. */
bool motes_has_births_after(const motes_emitter_state *emitter, double time);

#endif
