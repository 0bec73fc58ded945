/* Progress on standard error: a bar on a terminal, and plain lines for a farm's log. */
#ifndef MOTES_CLI_UTIL_PROGRESS_H
#define MOTES_CLI_UTIL_PROGRESS_H

#include <stdbool.h>

typedef struct motes_progress {
    bool on_terminal;
    int percent; /* as last shown; -1 before that */
    double started, shown;
} motes_progress;

motes_progress motes_progress_start(void);
void motes_progress_show(motes_progress *progress, double share_done);

/* Clears the bar, so that whatever comes next starts on a clean line. */
void motes_progress_end(const motes_progress *progress);

#endif
