/* A batch of particles being born: their random numbers, places and velocities. */
#ifndef MOTES_WORLD_LITTER_H
#define MOTES_WORLD_LITTER_H

#include "world/batch.h"
#include "world/spawn.h"

/* Each value has its own stream of random numbers, so adding one never changes another. */
typedef enum motes_purpose {
    MOTES_FOR_POSITION = 0,
    MOTES_FOR_VELOCITY = 3,
    MOTES_FOR_LIFE = 6,
    MOTES_FOR_RADIUS,
    MOTES_FOR_MASS,
    MOTES_FOR_CHOICE, /* two */
    MOTES_FOR_SPEED = MOTES_FOR_CHOICE + 2,
    MOTES_FOR_SPREAD, /* two */
    MOTES_FOR_COLOR = MOTES_FOR_SPREAD + 2,
    MOTES_FOR_OPACITY,
    MOTES_FOR_TUMBLE,
    MOTES_FOR_SPIN = MOTES_FOR_TUMBLE + 3,
    MOTES_FOR_CHANNEL = MOTES_FOR_SPIN + 3,
    MOTES_FOR_PACE = MOTES_FOR_CHANNEL + MOTES_MAX_CHANNELS
} motes_purpose;

enum {
    MOTES_MOST_TRACKS = 32 /* an emitter has fewer fields that take keys */
};

typedef struct motes_litter {
    const motes_world *world;
    const motes_source *source;
    const motes_emitter_def *def; /* with its keys read for this step */
    /* The keys whose values change during the step. Each birth writes its own into `keyed`, which
     * is then what `def` points to. */
    const motes_track *changing[MOTES_MOST_TRACKS];
    uint32_t changing_count;
    motes_emitter_def keyed;
    const motes_origin *origins; /* one for each particle of a sub-emitter; else null */
    uint64_t step;
    double time, duration; /* of the step, on the world's clock; set only if there are keys */
    bool in_turn;          /* takes a shape's points in order */
    uint32_t count;
    uint64_t first_id, first_draw; /* each later one is world->shard_count more */
    float moment[MOTES_BATCH];     /* of each birth, as a share of the step */
    motes_batch_store store;
} motes_litter;

/* Sets `def` and the keys for the litter's step, or for the present if its births are sudden. */
void motes_litter_read_keys(motes_litter *litter, bool sudden);

/* Null unless the field at this address in `def` changes during the step. */
const motes_track *motes_litter_changing(const motes_litter *litter, const void *field);

/* Gives that field of `def` the value that it has at one birth. A null track does nothing. */
void motes_litter_key(motes_litter *litter, const motes_track *track, uint32_t lane);

/* Draws between two numbers of `def`, as they are at each birth. */
void motes_litter_range(motes_litter *litter, int purpose, const float *min, const float *max,
                        float *values);

void motes_litter_draw(const motes_litter *litter, int purpose, float min, float max,
                       float *values);

static inline const float *motes_part_of(const motes_vec3 *vector, int axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

/* Fills store.x and store.v. */
void motes_litter_place(motes_litter *litter);

#endif
