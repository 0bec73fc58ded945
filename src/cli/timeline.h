/* Frame numbers, and where each frame falls among the steps. All of it is exact. */
#ifndef MOTES_CLI_TIMELINE_H
#define MOTES_CLI_TIMELINE_H

#include "io/common.h"

typedef struct motes_frames {
    int32_t first, last; /* both are among the frames */
    int32_t stride;
} motes_frames;

/* Reads N, A-B or A-BxS. Errors: ARGUMENT. */
motes_status motes_frames_parse(const char *text, motes_frames *frames);

static inline uint64_t motes_frames_count(motes_frames frames) {
    return (uint64_t)(((int64_t)frames.last - frames.first) / frames.stride) + 1;
}

typedef struct motes_moment {
    uint64_t steps; /* the fewest that reach it; UINT64_MAX if there are more */
    double alpha;   /* its place within the last of them: above 0, and 1 if it is on a step */
} motes_moment;

motes_moment motes_moment_of(uint64_t frames_since_start, motes_ratio fps, motes_ratio step_rate);

#endif
