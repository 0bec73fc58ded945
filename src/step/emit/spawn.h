/* Putting newborn particles into a pool. */
#ifndef MOTES_STEP_EMIT_SPAWN_H
#define MOTES_STEP_EMIT_SPAWN_H

#include "step/events/path.h"

/* A run of births on its way into a pool. */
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

/* Appends to a tile the run's births from `first` on, as many as it has room for, and returns how
 * many. */
uint32_t motes_spawn(motes_spawning *s, uint32_t tile_index, uint32_t first);

#endif
