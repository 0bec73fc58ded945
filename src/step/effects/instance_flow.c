#include "step/effects/instance_flow.h"

static bool stays_zero(const motes_track *track, double value, double time) {
    if (!track) {
        return value == 0;
    }
    uint32_t zeros_from = track->count;
    while (zeros_from > 0 && track->keys[zeros_from - 1].value[0] == 0) {
        zeros_from--;
    }
    return zeros_from == 0 || (zeros_from < track->count && time >= track->keys[zeros_from].time);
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
