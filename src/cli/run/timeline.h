/* Frame numbers, and where each frame falls among the steps. All of it is exact. */
#ifndef MOTES_CLI_RUN_TIMELINE_H
#define MOTES_CLI_RUN_TIMELINE_H

#include "io/util/pattern.h"

/* Reads N, A-B or A-BxS. Errors: ARGUMENT. */
motes_status motes_frames_parse(const char *text, motes_frames *frames);

typedef struct motes_moment {
    uint64_t steps; /* the fewest that reach it; UINT64_MAX if there are more */
    double alpha;   /* its place within the last of them: above 0, and 1 if it is on a step */
} motes_moment;

motes_moment motes_moment_of(uint64_t frames_since_start, motes_ratio fps, motes_ratio step_rate);

#endif
