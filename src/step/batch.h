/* A few hundred particles that go through the stages of a step together, while they are in the
 * L1 cache. */
#ifndef MOTES_STEP_BATCH_H
#define MOTES_STEP_BATCH_H

#include "particles/pool.h"
#include "step/plan/constants.h"

/* The `stuck_to` of a particle that a collider has killed. It holds the particle still, for a
 * trajectory preview, which goes on stepping it. No handle has this low word. */
#define MOTES_STUCK_KILLED UINT32_MAX

/* Columns for how colliders killed particles. The rest is in their impact records, if any. */
typedef struct motes_kills {
    float *moment;      /* as a share of the step; null if no kill is noted */
    float *velocity[3]; /* on the way in */
} motes_kills;

typedef struct motes_batch {
    uint32_t count;
    uint64_t step; /* the world's step number */
    motes_state state;
    motes_lanes dt;      /* of this step */
    motes_lanes last_dt; /* of the one before */
    motes_lanes radius, mass;
    motes_lanes force[3];             /* null pointers for none */
    uint64_t dead[MOTES_BATCH_WORDS]; /* lanes that are stepped only because it costs nothing */

    float *stuck_to;       /* MOTES_C_STUCK_TO; null if nothing sticks */
    float *beneath;        /* MOTES_C_BENEATH; null if there is no heightfield */
    const float *instance; /* MOTES_C_INSTANCE; null outside an effect */
    const float *whole_dt; /* of each newborn's step, if they have their own time scales */
    /* If not null, the batch has moved already, with these, and only the colliders are left. */
    const motes_lanes *acceleration;
    struct motes_suspects *suspects; /* if not null, collisions may be left to this queue */
    const struct motes_emitter_state *walkers; /* if they may stand on something; else null */
    size_t first_slot;                         /* in its pool, for walkers and rules */
    const float *birth_moments;                /* of newborn particles, as shares of the step */
    const float *thrown_ages; /* in a trajectory preview, as the step begins and ends */
    uintptr_t next_offset;    /* as in motes_kick_drift */
    bool drops_starts;        /* nothing but its own collisions needs `state.start` */
    bool solved;              /* the solver has moved it, so only the colliders are left */
    bool newborn;             /* `dt` is the part of a step after each birth */
    bool reports_resting;     /* a resting contact counts as an impact */

    /* What the step did. */
    uint64_t hit[MOTES_BATCH_WORDS];
    uint64_t non_finite[MOTES_BATCH_WORDS];
    uint64_t
        faulty[MOTES_BATCH_WORDS]; /* among those, the ones that a `force` rule is to blame for */
    uint64_t killed[MOTES_BATCH_WORDS];
    uint64_t impacted[MOTES_BATCH_WORDS]; /* the lanes whose `impacts` were filled */
    motes_impact *impacts;                /* may be null */
    motes_kills kills;
    const uint16_t *places; /* each lane's in those two; null if they are in order */
    motes_turns *turns;     /* may be null; its `lanes` must be clear */
    float *speed_in;        /* if not null, filled for each lane that hit */
} motes_batch;

static inline uint32_t motes_batch_place(const motes_batch *batch, uint32_t lane) {
    return batch->places ? batch->places[lane] : lane;
}

static inline motes_impact *motes_batch_impact(const motes_batch *batch, uint32_t lane) {
    return &batch->impacts[motes_batch_place(batch, lane)];
}

/* For a sweep in which no force acts. */
extern const motes_lanes motes_no_acceleration[3];

/* Storage for a batch that does not lie in a pool. */
typedef struct motes_batch_store {
    float x[3][MOTES_BATCH], v[3][MOTES_BATCH], start[3][MOTES_BATCH];
} motes_batch_store;

static inline motes_state motes_batch_state(motes_batch_store *store) {
    return (motes_state){{store->x[0], store->x[1], store->x[2]},
                         {store->v[0], store->v[1], store->v[2]},
                         {store->start[0], store->start[1], store->start[2]}};
}

/* Makes a batch of the `count` slots from `first`, which is a multiple of 64. `dt` is scratch for
 * MOTES_BATCH floats, and must last as long as the batch. */
void motes_batch_in_pool(motes_batch *batch, const motes_pool *pool,
                         const motes_step_constants *constants, size_t first, uint32_t count,
                         float *dt);

#endif
