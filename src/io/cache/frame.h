/* Writes one frame, in any format. */
#ifndef MOTES_IO_CACHE_FRAME_H
#define MOTES_IO_CACHE_FRAME_H

#include "io/cache/format.h"

/* Writes the frame, and gives it its name once it is whole. */
motes_status motes_job_run(motes_frame_job *job, const char *path);

#endif
