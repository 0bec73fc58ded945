/* Finding where each path of a batch turns for the last time in a step, for particles/turns.h. */
#ifndef MOTES_STEP_COLLIDE_TURNING_H
#define MOTES_STEP_COLLIDE_TURNING_H

#include "step/batch.h"

/* Each lane's latest impact, through the rounds of one step. */
typedef struct motes_turning {
    motes_batch *batch;
    bool exact; /* in the next round, the last leg is sure to follow the velocity */
    uint64_t impacted[MOTES_BATCH_WORDS];
    uint64_t carried[MOTES_BATCH_WORDS];
    uint64_t doubtful[MOTES_BATCH_WORDS]; /* the last leg may not follow the velocity */
    struct motes_last_impact {
        motes_vec3 point;
        motes_vec3 normal; /* 0 if the particle came to rest */
        float seconds_left;
        float surface_rise; /* along the normal, in that time */
    } impacts[MOTES_BATCH];
} motes_turning;

/* Call these before the rounds, after each round's response, and after the last round. They fill
 * the batch's `turns`, if it has any. */
void motes_turning_begin(motes_turning *t, motes_batch *batch,
                         const motes_step_constants *constants);
void motes_turning_note(motes_turning *t, const motes_hits *hits);
void motes_turning_end(const motes_turning *t, const motes_hits *hits);

/* Adds to a solved batch's `turns` the slowed bodies that something faster has moved. */
void motes_note_carried_bodies(motes_batch *batch, float world_dt);

#endif
