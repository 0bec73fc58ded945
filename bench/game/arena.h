/* The game's level of 48,000 triangles, and the capsules that run about in it. */
#ifndef MOTES_BENCH_GAME_ARENA_H
#define MOTES_BENCH_GAME_ARENA_H

#include "common.h"

enum {
    RUNNERS = 30
};

typedef struct arena {
    motes_collider runners[RUNNERS];
} arena;

/* `ripple` is the height of the ground's bumps, m. */
arena arena_build(motes_world *world, uint64_t *random, float ripple);

motes_vec3 runner_position(int runner, double time);

/* Moves each runner to where it will be at `time`, over `seconds`. */
void arena_move(const arena *a, motes_world *world, double time, double seconds);

#endif
