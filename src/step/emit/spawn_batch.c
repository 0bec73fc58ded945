#include "step/emit/spawn_batch.h"

#include "base/mix.h"

/* What rounding can take from a moment. Keyframes are read this much later, so that a burst at the
 * time of a jump has the new value. */
#define MOMENT_ERROR 0x1p-22

void motes_spawn_batch_random(const motes_spawn_batch *spawn, int stream, float min, float max,
                              float *values) {
    if (min == max) {
        motes_fill(values, min, spawn->count);
        return;
    }
    const bool has_seeds = spawn->emitter->effect != NULL;
    const uint64_t lap = has_seeds ? 0 : spawn->first_counter >> 32;
    uint64_t key = motes_mix64(spawn->emitter->random_key + (lap << 8) + (uint64_t)stream);
    motes_random_range request = {{(uint32_t)key, (uint32_t)(key >> 32)},
                                  (uint32_t)spawn->first_counter,
                                  spawn->plan->shard_count,
                                  min,
                                  max - min,
                                  has_seeds ? spawn->seeds : NULL};
    spawn->plan->kernels->random(&request, motes_padded(spawn->count), values);
}

double motes_world_time_of_birth(const motes_spawn_batch *spawn, uint32_t lane) {
    return spawn->time + spawn->duration * spawn->moment[lane];
}

double motes_key_time_of_birth(const motes_spawn_batch *spawn, uint32_t lane) {
    if (!spawn->emitter->effect) {
        return motes_world_time_of_birth(spawn, lane);
    }
    const motes_step_clock *clock = &motes_instance_of_birth(spawn, lane)->clock;
    return motes_clock_time(clock, spawn->step) + motes_clock_dt(clock) * spawn->moment[lane];
}

motes_instance_pose motes_instance_pose_of_birth(motes_spawn_batch *spawn, uint32_t lane) {
    return motes_instance_pose_with(motes_instance_of_birth(spawn, lane),
                                    motes_world_time_of_birth(spawn, lane), &spawn->instance_turn);
}

void motes_spawn_batch_read_keyframes(motes_spawn_batch *spawn, bool immediate) {
    const motes_object *object = &spawn->emitter->object;
    spawn->def = &spawn->emitter->def;
    spawn->changing_count = 0;
    spawn->own_turn.arc_key = spawn->own_turn.spin_key = NULL;
    spawn->instance_turn.arc_key = spawn->instance_turn.spin_key = NULL;
    const bool in_effect = spawn->emitter->effect != NULL;
    if (!object->tracks && !in_effect) {
        return;
    }
    spawn->time = motes_clock_time(&spawn->plan->clock, spawn->step);
    spawn->duration = immediate ? 0 : motes_clock_dt(&spawn->plan->clock);
    if (!object->tracks || (immediate && !in_effect)) {
        return;
    }
    spawn->animated = spawn->emitter->def;
    spawn->def = &spawn->animated;
    for (const motes_track *track = object->tracks; track; track = track->next) {
        const size_t offset = track->property->offset;
        motes_track_write(track, spawn->time + spawn->duration / 2, &spawn->animated);
        const bool only_times_births = offset == offsetof(motes_emitter_def, rate) ||
                                       offset == offsetof(motes_emitter_def, density) ||
                                       offset == offsetof(motes_emitter_def, time_scale);
        if (!only_times_births &&
            (in_effect ||
             motes_track_changes(track, spawn->time,
                                 spawn->time + spawn->duration * (1 + 2 * MOMENT_ERROR)))) {
            spawn->changing[spawn->changing_count++] = track;
        }
    }
}

const motes_track *motes_spawn_batch_changing(const motes_spawn_batch *spawn, const void *field) {
    const size_t offset = (size_t)((const char *)field - (const char *)spawn->def);
    for (uint32_t t = 0; t < spawn->changing_count; t++) {
        if (offset - spawn->changing[t]->property->offset < spawn->changing[t]->property->size) {
            return spawn->changing[t];
        }
    }
    return NULL;
}

void motes_spawn_batch_sample(motes_spawn_batch *spawn, const motes_track *track, uint32_t lane) {
    if (!track) {
        return;
    }
    const double time = motes_key_time_of_birth(spawn, lane) + spawn->duration * MOMENT_ERROR;
    if (track->property->offset == offsetof(motes_emitter_def, rotation)) {
        spawn->animated.rotation = motes_track_rotation(track, time, &spawn->own_turn);
    } else {
        motes_track_write(track, time, &spawn->animated);
    }
}

void motes_spawn_batch_range(motes_spawn_batch *spawn, int stream, const float *min,
                             const float *max, float *values) {
    const motes_track *track = motes_spawn_batch_changing(spawn, min);
    motes_spawn_batch_random(spawn, stream, track ? 0 : *min, track ? 1 : *max, values);
    for (uint32_t i = 0; track && i < spawn->count; i++) {
        motes_spawn_batch_sample(spawn, track, i);
        values[i] = *min + values[i] * (*max - *min);
    }
}
