/* When an emitter's particles are born. */
#ifndef MOTES_WORLD_EMISSION_H
#define MOTES_WORLD_EMISSION_H

#include "world/step_clock.h"
#include "world/warp.h"

#include <motes/emitter.h>

typedef struct motes_source motes_source;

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

typedef struct motes_emission {
    motes_step_clock clock; /* the emitter's own time, from 0 when it was added */
    motes_accrual accrual;
    float throttle;
    bool scheduled; /* it has a rate, a density, bursts or keys */
    uint64_t draws; /* births so far, refused ones too: the counter of its random numbers */
} motes_emission;

/* Births that are evenly spaced within one step, `group` at a time. */
typedef struct motes_birth_run {
    uint32_t step;  /* within the pass */
    uint32_t group; /* 0 for one at a time, at random points of the shape */
    uint64_t count;
    uint64_t first_id, first_draw;
    uint32_t skipped; /* births before its first, in other shards; it has one in shard_count from
                         there */
    double first_moment, spacing; /* as shares of the step */
    const motes_track *warped_by; /* the keys that make them uneven, as for motes_warp_init */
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

/* Takes up a change of def or step rate from the world's present step on. */
void motes_emission_retime(const motes_world *world, motes_source *source);

/* The emitter's time scale during a step: the mean of its keys, if it has any. */
float motes_time_scale_in(const motes_world *world, const motes_source *source, uint64_t step);

motes_interval motes_window_in(const motes_world *world, const motes_source *source, uint64_t step);

/* The births for each metre in that window, after thinning. */
double motes_density_in(const motes_source *source, motes_interval window);

/* The governor's share of `count` births at once. `salt` decides how it is rounded. */
uint64_t motes_thinned(const motes_source *source, uint64_t count, uint64_t salt);

/* The births by rate that have accrued at the two ends of `step`, which must be the next. A birth
 * happens as that passes a whole number, at moment = first + (number - before) * spacing. */
typedef struct motes_flow {
    double before, after;
    double first, spacing;
    const motes_track *warped_by; /* as in motes_birth_run */
} motes_flow;

motes_flow motes_accrue(const motes_world *world, const motes_source *source, uint64_t step,
                        motes_accrual *accrual);

/* How often a burst has gone off by `time`, to the nearest tick. */
double motes_bursts_by(const motes_burst *burst, double time);

/* The particles of the bursts at time 0. */
uint64_t motes_opening_bursts(const motes_emitter_def *def);

/* Cuts the run down to `room`, gives it its ids and draws, and counts it. */
void motes_admit_births(motes_world *world, motes_source *source, motes_birth_run *run,
                        uint64_t room);

/* The same during a pass, with the room that there was when the pass began. A pool with no limit
 * grows to fit. */
void motes_admit_in_pass(motes_world *world, motes_source *source, motes_birth_run *run,
                         uint64_t *world_room);

/* Grows the pools for the next step's births now, ahead of motes_plan_births. Growth moves the
 * solver's memory too, which it must not once that holds a solution. */
void motes_grow_for_births(motes_world *world);

/* Plans the births of up to `steps` steps, and opens tiles for them. Returns how many steps that
 * covers: it stops before one whose births might depend on the deaths in those before it. */
uint32_t motes_plan_births(motes_world *world, uint32_t steps, uint64_t *world_room);

#endif
