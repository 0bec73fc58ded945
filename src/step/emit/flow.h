/* When an emitter's particles are born: its clock, its rate, its travel and its bursts, as
 * functions of time. */
#ifndef MOTES_STEP_EMIT_FLOW_H
#define MOTES_STEP_EMIT_FLOW_H

#include "step/emit/warp.h"
#include "step/emitter_state.h"

/* The births that have accrued at the two ends of a step. A birth happens as that passes a whole
 * number, at moment = first + (number - before) * spacing. */
typedef struct motes_flow {
    double before, after;
    double first, spacing;
    const motes_track *warped_by; /* as in motes_birth_run */
} motes_flow;

/* As floor, which is a call on some targets, for births that have accrued. */
static inline double motes_whole_births(double accrued) {
    return accrued >= 0 && accrued < 0x1p52 ? (double)(int64_t)accrued : floor(accrued);
}

/* The emitter's time scale during a step: the mean of its keyframes, if it has any. */
float motes_time_scale_in(const motes_step_clock *world_clock, const motes_emitter_state *emitter,
                          uint64_t step);

/* Takes up a change of def or step rate from the world's present step on. */
void motes_emission_retime(motes_emitter_state *emitter, const motes_step_clock *world_clock,
                           motes_ratio step_rate, uint64_t step);

/* The part of a step in which the emitter is between its `start` and `stop`. */
motes_interval motes_window_in(const motes_step_clock *world_clock,
                               const motes_emitter_state *emitter, uint64_t step);

/* The births for each metre in the window, after thinning. */
double motes_density_in(const motes_emitter_state *emitter, motes_interval window);

/* The births by rate in `step`, which must be the next one for `accrual`. */
motes_flow motes_accrue(const motes_step_clock *world_clock, const motes_emitter_state *emitter,
                        uint64_t step, motes_accrual *accrual);

/* As motes_accrue, for births by distance. */
motes_flow motes_accrue_travel(const motes_step_clock *world_clock,
                               const motes_emitter_state *emitter, uint64_t step,
                               motes_accrual *accrual);

/* The governor's share of `count` births at once. `salt` decides how it is rounded. */
uint64_t motes_thinned(const motes_emitter_state *emitter, uint64_t count, uint64_t salt);

/* How often a burst has gone off by `time`, to the nearest tick. */
double motes_bursts_by(const motes_burst *burst, double time);

/* The particles of the bursts at time 0. */
uint64_t motes_opening_bursts(const motes_emitter_def *def);

#endif
