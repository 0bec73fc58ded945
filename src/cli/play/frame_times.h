/* Files of frame times: one a line, or a column of a table. */
#ifndef MOTES_CLI_PLAY_FRAME_TIMES_H
#define MOTES_CLI_PLAY_FRAME_TIMES_H

#include "io/util/common.h"

typedef struct motes_frame_times {
    double *seconds; /* release it with free(), also after a failure */
    size_t count;
} motes_frame_times;

/* Errors: as motes_read_text, and FORMAT with the line of a bad time. */
motes_status motes_frame_times_read(const char *path, motes_frame_times *times);

#endif
