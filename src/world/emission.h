/* When an emitter's particles are born. */
#ifndef MOTES_WORLD_EMISSION_H
#define MOTES_WORLD_EMISSION_H

#include "world/step_clock.h"

#include <motes/emitter.h>

typedef struct motes_source motes_source;

enum {
    MOTES_MAX_FUSED = 64 /* the most steps in one pass */
};

typedef struct motes_emission {
    motes_step_clock clock; /* the emitter's own time, from 0 when it was added */
    double rate;            /* in force since the clock's epoch, after thinning */
    double epoch_share;     /* of a birth, accrued by then */
    float throttle;
    uint64_t draws; /* births so far, refused ones too: the counter of its random numbers */
} motes_emission;

/* Births that are evenly spaced within one step. */
typedef struct motes_birth_run {
    uint32_t step; /* within the pass */
    uint64_t count;
    uint64_t first_id, first_draw;
    double first_moment, spacing; /* as shares of the step */
} motes_birth_run;

/* The births of the pass under way. */
typedef struct motes_births {
    uint32_t count;
    uint32_t first_place; /* from motes_pool_open */
    uint32_t run_count;
    motes_birth_run runs[MOTES_MAX_FUSED];
} motes_births;

/* Takes up a change of rate, throttle, time scale or step rate from `step` on. */
void motes_emission_retime(motes_emission *emission, const motes_emitter_def *def,
                           motes_ratio step_rate, uint64_t step);

/* Cuts the run down to `room`, gives it its ids and draws, and counts it. */
void motes_admit_births(motes_world *world, motes_source *source, motes_birth_run *run,
                        uint64_t room);

/* Plans the births of up to `steps` steps, and opens tiles for them. Returns how many steps that
 * covers: it stops before one whose births might depend on the deaths in those before it. */
uint32_t motes_plan_births(motes_world *world, uint32_t steps);

#endif
