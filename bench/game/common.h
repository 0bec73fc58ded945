/* What the programs in this folder share. */
#ifndef MOTES_BENCH_GAME_COMMON_H
#define MOTES_BENCH_GAME_COMMON_H

#include "../require.h"

#include <motes/io/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double cpu_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline motes_world *one_thread_world(void) {
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.threads = 1;
    motes_world *world = NULL;
    require(motes_world_create(&def, &world));
    return world;
}

/* Uniform from `low` to `high`, by SplitMix64. */
static inline float draw(uint64_t *state, float low, float high) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return low + (high - low) * (float)(bits >> 40) * 0x1p-24F;
}

#endif
