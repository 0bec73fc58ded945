#include "step/effects/instance_flow.h"

static bool stays_zero(const motes_track *track, double value, double time) {
    const motes_key *last = track ? &track->keys[track->count - 1] : NULL;
    return last ? time >= last->time && last->value[0] == 0 : value == 0;
}

bool motes_has_births_after(const motes_emitter_state *emitter, double time) {
    const motes_emitter_def *def = &emitter->def;
    const double own_time = time * def->time_scale;
    const motes_track *density =
        motes_track_of(&emitter->object, offsetof(motes_emitter_def, density));
    bool any =
        own_time < def->stop && !(stays_zero(motes_rate_keyframes(emitter), def->rate, time) &&
                                  stays_zero(density, def->density, time));
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        any = any || (burst->count > 0 &&
                      motes_bursts_by(burst, own_time) < motes_bursts_by(burst, INFINITY));
    }
    return any && def->time_scale > 0;
}
