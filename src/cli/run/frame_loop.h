/* The loop of `motes run`: step to each frame and write it, with all ranks keeping pace. */
#ifndef MOTES_CLI_RUN_FRAME_LOOP_H
#define MOTES_CLI_RUN_FRAME_LOOP_H

#include "cli/output/outputs.h"
#include "cli/run/restart.h"

typedef struct motes_frame_loop {
    motes_loaded_scene loaded;
    motes_outputs outputs;
    motes_restart restart;
    motes_ratio fps;
    motes_frames frames; /* those to make */
    motes_run_times times;
} motes_frame_loop;

motes_moment motes_moment_of_frame(const motes_frame_loop *loop, int64_t frame);

/* Makes the frames, and leaves manifests, indexes and the checkpoint up to date, also after a
 * signal. All ranks return the same. */
motes_status motes_frame_loop_run(motes_frame_loop *loop);

#endif
