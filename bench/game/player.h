/* Plays the game's effects. by_instances.c and by_emitters.c each do it their own way. */
#ifndef MOTES_BENCH_GAME_PLAYER_H
#define MOTES_BENCH_GAME_PLAYER_H

#include "common.h"

#include <stdbool.h>

typedef enum effect_kind {
    SHOT,
    HIT,
    BURN,
    GRENADE,
    EFFECT_KINDS
} effect_kind;

enum {
    MOST_PARTS = 4 /* emitters in one effect */
};

typedef struct playback {
    effect_kind kind;
    int runner;
    double start;
    uint64_t handles[MOST_PARTS]; /* the first is the one to move */
} playback;

void player_load(motes_world *world, motes_scene *const files[EFFECT_KINDS]);

/* Fills in the handles. */
void player_start(motes_world *world, playback *p, motes_vec3 position);

/* Whether it is over. Nothing of it is then left in the world. */
bool player_retire(motes_world *world, const playback *p, double now);

#endif
