/* Draws what the scheduler did in each frame, as SVG. */
#ifndef MOTES_CLI_PLAY_PLOT_H
#define MOTES_CLI_PLAY_PLOT_H

#include <motes/scheduler.h>

#include <stdio.h>

typedef struct motes_played_frame {
    double frame_time; /* s, as given to the scheduler */
    double budget;     /* as in motes_time_def */
    motes_frame frame;
} motes_played_frame;

/* Where frames outnumber pixels, each column shows its worst. Failures are left in ferror(svg). */
void motes_plot_write(FILE *svg, const motes_played_frame *frames, size_t count);

#endif
