#include "cli/run/timeline.h"

#include <stdlib.h>

/* Reads a number if `mark` comes next, or at once if `mark` is 0. */
static bool scan(const char **at, char mark, int32_t *value) {
    if (mark && **at != mark) {
        return true;
    }
    const char *digits = *at + (mark != 0);
    char *end;
    long long number = strtoll(digits, &end, 10);
    *at = end;
    *value = (int32_t)number;
    return end != digits && number == *value;
}

motes_status motes_frames_parse(const char *text, motes_frames *frames) {
    const char *at = text;
    bool valid = scan(&at, 0, &frames->first);
    frames->last = frames->first;
    frames->stride = 1;
    if (!valid || !scan(&at, '-', &frames->last) || !scan(&at, 'x', &frames->stride) || *at ||
        frames->stride < 1) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "--frames must be like 48, 1-100 or 1001-1100x2, not '%s'", text);
    }
    if (frames->last < frames->first) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--frames %s ends before it starts", text);
    }
    frames->last -= (int32_t)(((int64_t)frames->last - frames->first) % frames->stride);
    return MOTES_OK;
}

motes_moment motes_moment_of(uint64_t frames_since_start, motes_ratio fps, motes_ratio step_rate) {
    __extension__ typedef unsigned __int128 wide;
    wide numerator = (wide)frames_since_start * fps.denominator * step_rate.numerator;
    uint64_t denominator = (uint64_t)fps.numerator * step_rate.denominator;
    uint64_t part = (uint64_t)(numerator % denominator);
    wide steps = numerator / denominator + (part != 0);
    return (motes_moment){steps < UINT64_MAX ? (uint64_t)steps : UINT64_MAX,
                          part ? (double)part / (double)denominator : 1};
}
