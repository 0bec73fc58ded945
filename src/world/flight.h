/* A batch of imagined particles, stepped exactly as real ones would be from now on. */
#ifndef MOTES_WORLD_FLIGHT_H
#define MOTES_WORLD_FLIGHT_H

#include "world/batch.h"

#include <motes/trajectory.h>

typedef struct motes_flight {
    const motes_world *world;
    motes_throw_def def;
    motes_dynamics dynamics;
    bool keyed;                        /* `dynamics` may change from step to step */
    const struct motes_source *source; /* whose particles it moves like, or null */
    float radius, last_length;
    uint32_t steps; /* taken so far */
    motes_batch batch;
    motes_batch_store store;
    float anchor[MOTES_BATCH], beneath[MOTES_BATCH];
} motes_flight;

motes_status motes_flight_prepare(motes_flight *flight, const motes_world *world,
                                  const motes_throw_def *def);
motes_status motes_flight_check(const char *name, const motes_vec3 *values, size_t count);

/* Starts afresh with up to MOTES_BATCH throws. */
void motes_flight_launch(motes_flight *flight, uint32_t count, const motes_vec3 *positions,
                         const motes_vec3 *velocities);
void motes_flight_step(motes_flight *flight);

#endif
