/* What each emitter would keep alive with nothing thinned, from what has been seen of its
 * particles.
 *
 * After its share changes, an emitter's population is a mix of old and new for a lifetime, and its
 * descendants' for longer. Going by it then is what would make the governor swing. So the figures
 * are held until the particles from before the change have died.
 *
 * All this is the host's measurement: it is in no snapshot or log. */
#ifndef MOTES_WORLD_DEMAND_H
#define MOTES_WORLD_DEMAND_H

#include "world/emission.h"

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

/* Brings the demand of every emitter up to date. A particle's step costs `markup` times its price.
 */
void motes_survey_demand(motes_world *world, double markup);

/* Whether a surveyed emitter that has lost all its births still has particles that will go. */
bool motes_demand_lingers(const motes_source *source);

/* Returns the throttle with which a surveyed emitter keeps at most `share` of its population, and
 * notes the change. Its parent must have been through this first. */
float motes_demand_keep(const motes_world *world, motes_source *source, double share);

#endif
