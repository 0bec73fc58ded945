/* Keeps a world's frame inside its budget pass by pass, for a caller that can stop between passes.
 *
 * Work that has not been timed gets a pass of one step, and the rest of the frame is planned from
 * what that took. So a wrong prediction costs one step at most. */
#ifndef MOTES_TIME_PACER_H
#define MOTES_TIME_PACER_H

#include "time/auto_budget.h"
#include "time/planner.h"
#include "time/prices.h"

typedef struct motes_pacer {
    motes_prices prices;
    motes_planner planner;
    motes_overload overload;
    uint32_t skipped; /* timings in a row */
} motes_pacer;

/* How far a frame has come. */
typedef struct motes_frame_progress {
    const motes_time_def *def;
    uint64_t steps_done, steps_left;
    double spent; /* wall seconds */
} motes_frame_progress;

/* A stretch: the steps to take before asking the pacer again. */
typedef struct motes_stretch {
    uint64_t steps_left; /* that the frame can still afford; 0 ends it */
    uint64_t steps;      /* of those */
    double patience;     /* ask again as soon as a pass ends this many seconds into the stretch */
} motes_stretch;

/* What came of a stretch. */
typedef struct motes_timing {
    uint64_t steps, passes;
    double seconds, predicted;
} motes_timing;

/* `quote` is for `work`, which is that of the steps left. A frame's first step always goes
 * ahead. */
motes_stretch motes_pacer_next(motes_pacer *pacer, const motes_frame_progress *frame,
                               const motes_work *work, motes_quote quote);

/* Whether to leave this timing out. Learning from them all would slow a tiny world down. */
static inline bool motes_pacer_skips(motes_pacer *pacer, motes_quote quote, motes_timing timing) {
    const double slight = 20e-6; /* seconds */
    const uint32_t most_skipped = 7;
    const bool skips = timing.seconds < slight && timing.predicted < slight && !quote.is_new &&
                       !pacer->overload.suspected && pacer->skipped < most_skipped;
    pacer->skipped = skips ? pacer->skipped + 1 : 0;
    return skips;
}

/* `work` is what the stretch turned out to hold, and `quote` is for that. */
void motes_pacer_learn(motes_pacer *pacer, const motes_time_def *def, const motes_work *work,
                       motes_quote quote, motes_timing timing);

#endif
