/* A run of births on its way into a pool. */
#ifndef MOTES_STEP_EMIT_SPAWNING_H
#define MOTES_STEP_EMIT_SPAWNING_H

#include "step/events/path.h"

typedef struct motes_spawning {
    const motes_plan *plan;
    motes_emitter_state *emitter;
    const motes_birth_run *run;
    const motes_parent_sample *parent_samples; /* one for each birth of the run, or null */
    bool immediate;      /* born before the step; else during it, taking the rest of it */
    bool drawn;          /* born in the pass's last step, so a frame needs their birthplaces */
    bool skips_rule;     /* the caller runs the `birth` rule, once it has written more */
    uint64_t non_finite; /* counts those that overflow at once */
} motes_spawning;

#endif
