/* Where a world's steps spend their time. */
#ifndef MOTES_PROFILE_H
#define MOTES_PROFILE_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Totals since profiling was turned on. Times are seconds by the world's timer, which is read only
 * on the stepping thread: a stage that several threads share counts once, from start to finish.
 * Step callbacks, prewarming, reading and exporting are in no stage. */
typedef struct motes_profile {
    uint32_t size;
    uint32_t enabled;
    uint64_t steps;
    uint64_t passes;  /* over memory; fewer than the steps where those were fused */
    double total;     /* the sum of the stages below */
    double planning;  /* emitters' constants, and the schedule of births */
    double solver;    /* contacts between particles, and links */
    double steering;  /* agents' neighbours, avoidance and flocking */
    double particles; /* births, forces, colliders and deaths, which one loop does together */
    double events;    /* sub-emitters and the event buffer */
    double upkeep;    /* counts, emptied tiles, and keys */
} motes_profile;

/* Turning it on (1) sets the totals to zero; turning it off (0) keeps them. It changes no result,
 * and is in no snapshot or log. While on, a step reads the timer at most seven times. */
MOTES_API motes_status motes_world_set_profiling(motes_world *world, int enabled);

/* Set profile->size first. */
MOTES_API motes_status motes_world_get_profile(const motes_world *world, motes_profile *profile);

#ifdef __cplusplus
}
#endif
#endif
