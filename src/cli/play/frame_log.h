/* What `play` keeps of each frame, and makes of them: the trace, the plot and the summary. */
#ifndef MOTES_CLI_PLAY_FRAME_LOG_H
#define MOTES_CLI_PLAY_FRAME_LOG_H

#include "cli/loaded_scene.h"
#include "cli/play/plot.h"
#include "io/util/array.h"
#include "io/util/output.h"

#define MOTES_NO_WATCH UINT64_MAX

typedef struct motes_journal {
    const char *trace_path, *plot_path; /* or null */
    uint64_t watch;                     /* a particle's id, or MOTES_NO_WATCH */
    motes_draw_mode draw_mode;

    motes_output trace, plot;
    motes_array frames; /* of motes_played_frame */
    bool saw_watched;
} motes_journal;

/* Opens the files first, so that a bad path does not waste a run. */
motes_status motes_journal_open(motes_journal *journal);

motes_status motes_journal_add(motes_journal *journal, const motes_world *world, double frame_time,
                               const motes_frame *frame);

/* Keeps the files only if `status` is MOTES_OK. Returns the first failure. */
motes_status motes_journal_close(motes_journal *journal, motes_status status);

/* Prints the summary. It reorders the frames, so it comes last. */
void motes_journal_report(motes_journal *journal, const motes_summary *summary);

void motes_journal_release(motes_journal *journal);

#endif
