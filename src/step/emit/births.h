/* An emitter's clock and accrued births, and the births that a pass has planned for it. */
#ifndef MOTES_STEP_EMIT_BIRTHS_H
#define MOTES_STEP_EMIT_BIRTHS_H

#include "objects/track.h"
#include "time/step_clock.h"

enum {
    MOTES_MAX_FUSED = 64,                       /* the most steps in one pass */
    MOTES_RUNS_PER_STEP = 2 + MOTES_MAX_BURSTS, /* by rate, by distance, and each burst */
    MOTES_MAX_RUNS = MOTES_MAX_FUSED + MOTES_RUNS_PER_STEP
};

/* Births by rate are a function of time since the rate last changed, so no error builds up. */
typedef struct motes_accrual {
    double rate, start, stop; /* in force since the epoch, after thinning */
    double epoch_time;        /* the emitter's */
    double epoch_share;       /* of a birth by rate, accrued by then */
    double travel_share;      /* of a birth by distance, accrued by now */
} motes_accrual;

/* What decides when an emitter's particles are born. It lasts from one pass to the next. */
typedef struct motes_emission {
    motes_step_clock clock; /* the emitter's own time, from 0 when it was added */
    motes_accrual accrual;
    float throttle;         /* the share of its births that the governor keeps */
    bool scheduled;         /* it has a rate, a density, bursts or keyframes */
    uint64_t birth_counter; /* births so far, refused ones too: the counter of its random numbers */
} motes_emission;

/* Births that are evenly spaced within one step, `group` at a time. */
typedef struct motes_birth_run {
    uint32_t step;  /* within the pass */
    uint32_t group; /* 0 for one at a time, at random points of the shape */
    uint64_t count;
    uint64_t first_id, first_counter;
    uint32_t skipped; /* births before its first, in other shards; it has one in shard_count from
                         there */
    double first_moment, spacing; /* as shares of the step */
    const motes_track *warped_by; /* the track that makes them uneven (warp.h), or null */
} motes_birth_run;

/* The births of the pass under way. */
typedef struct motes_births {
    uint32_t count;       /* accepted */
    uint32_t first_place; /* from motes_pool_open */
    uint32_t run_count;
    uint32_t proposed; /* runs after those, for the next step */
    motes_accrual proposed_accrual;
    motes_birth_run runs[MOTES_MAX_RUNS];
} motes_births;

#endif
