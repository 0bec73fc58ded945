/* Putting newborn particles into a pool. */
#ifndef MOTES_WORLD_SPAWN_H
#define MOTES_WORLD_SPAWN_H

#include "world/emission.h"

/* What a sub-emitter's particle takes from its parent. */
typedef struct motes_origin {
    motes_vec3 position, velocity;
    motes_vec3 end;    /* where the parent ends the step, or would have if it is killed */
    motes_vec3 normal; /* 0 but at a collision */
    motes_vec3 color;  /* before its curve over life */
    float life_share;  /* its age over its life */
    float radius, moment;
    uint32_t beneath; /* the parent's MOTES_C_BENEATH */
} motes_origin;

typedef struct motes_spawning {
    const motes_world *world;
    motes_source *source;
    const motes_birth_run *run;
    const motes_origin *origins; /* one for each birth of the run, or null */
    bool sudden;                 /* born before the step; else during it, taking the rest of it */
    bool drawn;                  /* they keep their birthplace, to be drawn from */
    uint64_t non_finite;         /* counts those that overflow at once */
} motes_spawning;

/* Appends to a tile the run's births from `first` on, as many as it has room for, and says how
 * many. */
uint32_t motes_spawn(motes_spawning *spawning, uint32_t tile_index, uint32_t first);

/* Gives birth to `count` particles at once, between steps, as far as `room` allows. */
void motes_spawn_now(motes_world *world, motes_source *source, uint64_t count, uint64_t room);

#endif
