/* Choosing the velocities of birds. */
#ifndef MOTES_CROWD_FLOCK_H
#define MOTES_CROWD_FLOCK_H

#include "crowd/crowd.h"
#include "crowd/walls.h"

/* A row, which begins as MOTES_ROW_X and the like say. Speeds are in the world's time. */
typedef struct motes_bird {
    motes_vec3 position;
    float radius;
    motes_vec3 velocity;
    float time_scale;              /* 0 for one that others avoid, but that chooses nothing */
    motes_vec3 preferred_velocity; /* replaced by the velocity that it chooses */
    float padding;
    union {
        const motes_agent_def *def;
        uint64_t width; /* the same in 32-bit builds */
    } settings;
    uint64_t layers;
} motes_bird;

typedef struct motes_flock {
    motes_crowd crowd;             /* whose rows and positions the caller fills */
    float range;                   /* the longest of any bird's */
    motes_wall_finder *find_walls; /* null if there are none */
    const void *wall_context;
} motes_flock;

void motes_flock_choose(const motes_flock *flock, const motes_runner *runner);

#endif
