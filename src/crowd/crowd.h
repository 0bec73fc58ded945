/* Choosing the velocities of agents that are all of one type. */
#ifndef MOTES_CROWD_CROWD_H
#define MOTES_CROWD_CROWD_H

#include "base/parallel.h"
#include "crowd/walls.h"

/* A cache line, which begins as MOTES_ROW_X and the like say. Speeds are in the world's time. */
typedef struct motes_agent {
    motes_vec3 position;
    float radius;
    motes_vec3 velocity;
    float time_scale;              /* 0 for one that others avoid, but that chooses nothing */
    motes_vec3 preferred_velocity; /* replaced by the velocity that it chooses */
    float sidestep;
    union {
        const motes_agent_def *def;
        uint64_t width; /* the same in 32-bit builds */
    } settings;
    uint64_t layers;
} motes_agent;

/* Calls motes_find_near_walls for each query and each obstacle that shares a layer with it. */
typedef void motes_wall_finder(const void *context, motes_wall_query *queries,
                               const uint64_t *layers, uint32_t count);

typedef struct motes_crowd {
    /* motes_crowd_place sets these, and the caller fills the first two. */
    motes_agent *agents;
    float *position[3];
    bool *waiting;
    void *grid_space;

    motes_agent_type type;
    uint32_t count;
    float dt;                      /* s */
    float range, largest_radius;   /* of any of them */
    motes_wall_finder *find_walls; /* null if there are none */
    const void *wall_context;
} motes_crowd;

/* In bytes: about 120 an agent. */
size_t motes_crowd_workspace(uint32_t capacity);
void motes_crowd_place(motes_crowd *crowd, void *workspace, uint32_t capacity);

void motes_crowd_choose(const motes_crowd *crowd, const motes_runner *runner);

static inline float motes_top_speed(const motes_agent_def *def) {
    return def->max_speed > 0 ? def->max_speed : 2 * def->speed.max;
}

/* The seconds that it keeps between itself and where it must stop, which are enough to brake in. */
static inline float motes_braking_time(const motes_agent_def *def) {
    return motes_max(def->speed.max / def->max_acceleration, def->response_time);
}

#endif
