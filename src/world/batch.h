/* The general step: one stage after another over a few hundred particles that stay in L1. */
#ifndef MOTES_WORLD_BATCH_H
#define MOTES_WORLD_BATCH_H

#include "world/dynamics.h"
#include "world/pool.h"

/* The anchor of a previewed particle that a collider has killed. No handle has this low word. */
#define MOTES_ANCHOR_KILLED UINT32_MAX

/* How a collider killed a particle. */
typedef struct motes_kill {
    float moment;        /* as a share of the step */
    motes_vec3 carried;  /* where the collider would have taken it by the end of the step */
    motes_vec3 velocity; /* on the way in */
    motes_vec3 rebound;  /* the part of that along the surface */
} motes_kill;

typedef struct motes_batch {
    uint32_t count;
    uint64_t step; /* the world's step number */
    motes_state state;
    motes_lanes length;      /* of this step */
    motes_lanes last_length; /* of the one before */
    motes_lanes radius, mass;
    motes_lanes force[3];             /* null pointers for none */
    uint64_t dead[MOTES_BATCH_WORDS]; /* lanes that are stepped only because it costs nothing */

    float *anchor;      /* MOTES_C_ANCHOR; null if nothing sticks */
    float *beneath;     /* MOTES_C_BENEATH; null if there is no heightfield */
    bool solved;        /* it has its paths already, and only the colliders are left to do */
    bool newborn;       /* `length` is the end of a step */
    bool notes_touches; /* a resting contact counts as an impact */

    /* What the step did. */
    uint64_t hit[MOTES_BATCH_WORDS];
    uint64_t non_finite[MOTES_BATCH_WORDS];
    uint64_t killed[MOTES_BATCH_WORDS];
    uint64_t struck[MOTES_BATCH_WORDS]; /* the lanes whose `impacts` were filled */
    motes_impact *impacts;              /* may be null */
    motes_kill *kills;                  /* if not null, filled for each lane that is killed */
    motes_turns *turns;                 /* may be null; it must come with no lanes */
    float *speed_in;                    /* if not null, filled for each lane that hit */
} motes_batch;

/* Runs a block for each lane with a bit in `mask_word`, an expression in `word`. */
#define MOTES_FOR_LANES(lane, mask_word)                                                           \
    for (uint32_t word = 0, (lane) = 0; word < MOTES_BATCH_WORDS; word++)                          \
        for (uint64_t bits = (mask_word); bits && ((lane) = word * 64 + motes_take_bit(&bits), 1);)

static inline bool motes_any_lane(const uint64_t mask[MOTES_BATCH_WORDS]) {
    uint64_t any = 0;
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        any |= mask[word];
    }
    return any != 0;
}

/* Room for a batch that does not lie in a pool. */
typedef struct motes_batch_store {
    float x[3][MOTES_BATCH], v[3][MOTES_BATCH], start[3][MOTES_BATCH];
} motes_batch_store;

static inline motes_state motes_batch_state(motes_batch_store *store) {
    return (motes_state){{store->x[0], store->x[1], store->x[2]},
                         {store->v[0], store->v[1], store->v[2]},
                         {store->start[0], store->start[1], store->start[2]}};
}

/* The `count` slots from `first`. `length` is room for MOTES_BATCH floats. */
void motes_batch_in_pool(motes_batch *batch, const motes_pool *pool, const motes_dynamics *dynamics,
                         size_t first, uint32_t count, float *length);

/* Changes the velocities as the forces do over a whole step, and nothing else. */
void motes_batch_kick(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics);

void motes_batch_step(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics);

#endif
