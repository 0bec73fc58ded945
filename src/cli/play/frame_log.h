/* What `play` keeps of each frame, and makes of them: the trace, the plot and the summary. */
#ifndef MOTES_CLI_PLAY_FRAME_LOG_H
#define MOTES_CLI_PLAY_FRAME_LOG_H

#include "cli/loaded_scene.h"
#include "cli/play/plot.h"
#include "io/util/array.h"
#include "io/util/output.h"

#define MOTES_NO_WATCH UINT64_MAX

typedef struct motes_frame_log {
    const char *trace_path, *plot_path; /* or null */
    uint64_t watch;                     /* a particle's id, or MOTES_NO_WATCH */
    motes_draw_mode draw_mode;

    motes_output trace, plot;
    motes_array frames; /* of motes_played_frame */
    bool saw_watched;
} motes_frame_log;

/* Opens the files first, so that a bad path does not waste a run. */
motes_status motes_frame_log_open(motes_frame_log *log);

motes_status motes_frame_log_add(motes_frame_log *log, const motes_world *world, double frame_time,
                                 const motes_frame *frame);

/* Keeps the files only if `status` is MOTES_OK. Returns the first failure. */
motes_status motes_frame_log_close(motes_frame_log *log, motes_status status);

/* Prints the summary. It reorders the frames, so it comes last. */
void motes_frame_log_report(motes_frame_log *log, const motes_summary *summary);

void motes_frame_log_release(motes_frame_log *log);

#endif
