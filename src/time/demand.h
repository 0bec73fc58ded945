/* An emitter's demand: the governor's estimate of what it would keep alive with nothing thinned.
 * world/governor/survey.h says how it is found. */
#ifndef MOTES_TIME_DEMAND_H
#define MOTES_TIME_DEMAND_H

#include <stdbool.h>

/* Particles that stay for longer are fixed load, and their births are planned for this far. */
#define MOTES_LASTING_SECONDS 10.0

/* All zeros is an emitter that has not been surveyed. Times are the emitter's own. */
typedef struct motes_demand {
    /* What the latest survey found. */
    double fixed;     /* particles that thinning cannot remove */
    double thinnable; /* and those that it can, once they have settled with no thinning */
    double each;      /* the seconds of a step that one costs, with a share of its birth */
    double lifetime;  /* the mean that was observed, or 0 */
    double excess;    /* how many times over its births would fill its own `capacity`; at least 1 */
    double growth;    /* how many times more particles there will be than now; at least 1 */
    int32_t priority; /* the lowest of its own and of the ancestors through which it is thinned */
    bool surveyed;
    bool flowing; /* it has births to come */
    bool lasting; /* its particles stay, whatever is thinned */

    /* The latest change of share. */
    bool changing, is_rising;
    double kept;     /* the share of its unthinned population that it is heading for */
    double kept_was; /* the largest that its living particles may have been born under */
    double changed_at, filled_at;
    uint64_t first_id; /* of the particles born since */
    uint32_t live_then;

    double unthinned;     /* its population without thinning, when last it could be told */
    double flowed_at;     /* when it was last seen to have births to come */
    double counted_since; /* births and deaths are counted from here */
    uint64_t born_then, dead_then;
} motes_demand;

#endif
