/* A batch of particles being born: their random numbers, places and velocities. */
#ifndef MOTES_STEP_EMIT_SPAWN_BATCH_H
#define MOTES_STEP_EMIT_SPAWN_BATCH_H

#include "step/batch.h"
#include "step/events/path.h"

enum {
    MOTES_MOST_TRACKS = 32 /* an emitter has fewer fields that take keyframes */
};

typedef struct motes_spawn_batch {
    const motes_plan *plan;
    const motes_emitter_state *emitter;
    const motes_emitter_def *def; /* with its keyframes read for this step */
    /* The tracks whose values change during the step. Each birth writes its own into `animated`,
     * which is then what `def` points to. */
    const motes_track *changing[MOTES_MOST_TRACKS];
    uint32_t changing_count;
    motes_emitter_def animated;
    motes_turn_cache own_turn, instance_turn;
    const motes_parent_sample
        *parent_samples; /* one for each particle of a sub-emitter or an effect; else null */
    uint64_t step;
    double time, duration; /* of the step, on the world's clock; set only if there are keyframes */
    bool in_order;         /* takes a shape's points in order */
    uint32_t count;
    uint64_t first_id, first_counter; /* each later one is plan->shard_count more */
    float moment[MOTES_BATCH];        /* of each birth, as a share of the step */
    /* In an effect. The first two are integers, and a seed takes the place of the counter. */
    float instances[MOTES_BATCH], seeds[MOTES_BATCH], time_scales[MOTES_BATCH];
    motes_batch_store store;
} motes_spawn_batch;

/* Sets `def` and the keyframes for the batch's step, or for the present if its births are between
 * steps. */
void motes_spawn_batch_read_keyframes(motes_spawn_batch *spawn, bool immediate);

/* The track of the field at this address in `def`, if it changes during the step; else null. */
const motes_track *motes_spawn_batch_changing(const motes_spawn_batch *spawn, const void *field);

/* Gives the track's field of `def` the value that it has at one birth. A null track does
 * nothing. */
void motes_spawn_batch_sample(motes_spawn_batch *spawn, const motes_track *track, uint32_t lane);

/* A random number between `min` and `max` for each birth, from one motes_random_stream. */
void motes_spawn_batch_random(const motes_spawn_batch *spawn, int stream, float min, float max,
                              float *values);

/* As motes_spawn_batch_random, between two fields of `def` as they are at each birth. */
void motes_spawn_batch_range(motes_spawn_batch *spawn, int stream, const float *min,
                             const float *max, float *values);

/* The time of one birth on the world's clock, and that at which the emitter's keyframes are read
 * for it. Both need the batch's `time`. */
double motes_world_time_of_birth(const motes_spawn_batch *spawn, uint32_t lane);
double motes_key_time_of_birth(const motes_spawn_batch *spawn, uint32_t lane);

static inline const float *motes_part_of(const motes_vec3 *vector, int axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

/* The instance that one birth of an effect's emitter is for. */
static inline const motes_instance_state *motes_instance_of_birth(const motes_spawn_batch *spawn,
                                                                  uint32_t lane) {
    return &spawn->plan->instances[spawn->parent_samples[lane].instance];
}

/* The pose of the instance that one birth is for, at its moment. */
motes_instance_pose motes_instance_pose_of_birth(motes_spawn_batch *spawn, uint32_t lane);

#endif
