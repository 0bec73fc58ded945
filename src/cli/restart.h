/* Where and when a run saves checkpoints, and how it starts from one. */
#ifndef MOTES_CLI_RESTART_H
#define MOTES_CLI_RESTART_H

#include "cli/stage.h"

typedef struct motes_restart {
    const char *checkpoint, *resume; /* paths, or null */
    double interval;                 /* seconds of wall time */
    double saved_at;
    uint64_t saved_steps; /* what the file at `checkpoint` is known to hold, or UINT64_MAX */
} motes_restart;

/* Gives the stage its world: a new one, or the one to resume. Every rank must call it, and the
 * caller shares any failure. */
motes_status motes_restart_create_world(motes_restart *restart, motes_stage *stage);

/* Finds out now, and not hours into the shot, if no checkpoint could be written. */
motes_status motes_restart_begin(motes_restart *restart, const motes_stage *stage);

bool motes_restart_is_due(const motes_restart *restart);

/* Does nothing without a path, or if the world has not changed since the last time. */
motes_status motes_restart_save(motes_restart *restart, const motes_stage *stage);

#endif
