/* The loop of `motes run`: step to each frame and write it, with all ranks keeping pace. */
#ifndef MOTES_CLI_RUN_FRAME_LOOP_H
#define MOTES_CLI_RUN_FRAME_LOOP_H

#include "cli/output/outputs.h"
#include "cli/run/restart.h"

typedef struct motes_shoot {
    motes_stage stage;
    motes_outputs outputs;
    motes_restart restart;
    motes_ratio fps;
    motes_frames frames; /* those to make */
    motes_run_times times;
} motes_shoot;

motes_moment motes_shoot_moment(const motes_shoot *shoot, int64_t frame);

/* Makes the frames, and leaves manifests, indexes and the checkpoint up to date, also after a
 * signal. All ranks return the same. */
motes_status motes_shoot_frames(motes_shoot *shoot);

#endif
