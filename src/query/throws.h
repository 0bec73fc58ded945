/* A batch of imagined particles, stepped exactly as real ones would be from now on. */
#ifndef MOTES_QUERY_THROWS_H
#define MOTES_QUERY_THROWS_H

#include "step/batch.h"
#include "step/emitter_state.h"

#include <motes/trajectory.h>

typedef struct motes_throws {
    const motes_world *world;
    motes_plan plan;
    motes_throw_def def;
    motes_step_constants constants;
    bool animated;                      /* `constants` may change from step to step */
    const motes_emitter_state *emitter; /* whose particles it moves like, or null */
    float radius, last_dt;
    motes_step_clock clock; /* its emitter's */
    uint64_t born;          /* the tick of that clock at which it was thrown */
    float ages[2];          /* as the latest step began and ended */
    uint32_t steps;         /* taken so far */
    motes_batch batch;
    motes_batch_store store;
    float stuck_to[MOTES_BATCH], beneath[MOTES_BATCH];
} motes_throws;

/* Checks the def, and works out the constants that its particles are stepped with. */
motes_status motes_throws_prepare(motes_throws *throws, const motes_world *world,
                                  const motes_throw_def *def);

/* Fails unless the host's vectors are given and in range. `name` is for the error message. */
motes_status motes_throws_check(const char *name, const motes_vec3 *values, size_t count);

/* Starts afresh with up to MOTES_BATCH throws. */
void motes_throws_launch(motes_throws *throws, uint32_t count, const motes_vec3 *positions,
                         const motes_vec3 *velocities);

/* Takes the batch through one more step. The world does not change. */
void motes_throws_step(motes_throws *throws);

#endif
