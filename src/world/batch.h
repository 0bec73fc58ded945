/* The general step: one stage after another over a few hundred particles that stay in L1. */
#ifndef MOTES_WORLD_BATCH_H
#define MOTES_WORLD_BATCH_H

#include "world/dynamics.h"

/* A particle's first contact in a step. */
typedef struct motes_impact {
    motes_vec3 position, normal;
    motes_vec3 velocity; /* on the way in */
    float remaining;     /* seconds of the step after it */
    uint32_t collider;   /* its place in the world's list */
} motes_impact;

typedef struct motes_batch {
    uint32_t count;
    uint64_t step; /* the world's step number */
    motes_state state;
    motes_lanes length;      /* of this step */
    motes_lanes last_length; /* of the one before */
    motes_lanes radius, mass;
    motes_lanes force[3];             /* null pointers for none */
    uint64_t dead[MOTES_BATCH_WORDS]; /* lanes that are stepped only because it costs nothing */

    /* What the step did. */
    uint64_t hit[MOTES_BATCH_WORDS];
    uint64_t non_finite[MOTES_BATCH_WORDS];
    motes_impact *impacts; /* if not null, filled for each lane that hit */
} motes_batch;

/* Room for a batch that does not lie in a pool. */
typedef struct motes_batch_store {
    float x[3][MOTES_BATCH], v[3][MOTES_BATCH], start[3][MOTES_BATCH];
} motes_batch_store;

static inline motes_state motes_batch_state(motes_batch_store *store) {
    return (motes_state){{store->x[0], store->x[1], store->x[2]},
                         {store->v[0], store->v[1], store->v[2]},
                         {store->start[0], store->start[1], store->start[2]}};
}

void motes_batch_step(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics);

#endif
