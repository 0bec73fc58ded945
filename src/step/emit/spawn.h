/* Putting newborn particles into a pool. */
#ifndef MOTES_STEP_EMIT_SPAWN_H
#define MOTES_STEP_EMIT_SPAWN_H

#include "step/events/path.h"

typedef struct motes_spawning {
    const motes_plan *plan;
    motes_emitter_state *emitter;
    const motes_birth_run *run;
    const motes_parent_sample *parent_samples; /* one for each birth of the run, or null */
    bool immediate;      /* born before the step; else during it, taking the rest of it */
    bool drawn;          /* they keep their birthplace, to be drawn from */
    uint64_t non_finite; /* counts those that overflow at once */
} motes_spawning;

/* Appends to a tile the run's births from `first` on, as many as it has room for, and says how
 * many. */
uint32_t motes_spawn(motes_spawning *s, uint32_t tile_index, uint32_t first);

#endif
