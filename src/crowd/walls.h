/* The surfaces that one agent has to reckon with. */
#ifndef MOTES_CROWD_WALLS_H
#define MOTES_CROWD_WALLS_H

#include "geometry/mesh.h"

/* The plane that touches a surface at its nearest point. */
typedef struct motes_near_wall {
    motes_vec3 normal; /* toward the agent */
    float distance;    /* from its centre */
    float advance;     /* how far its true velocity brings it along the normal in this step */
} motes_near_wall;

typedef struct motes_wall_query {
    motes_vec3 position;
    float radius;
    float range;                   /* from its centre; 0 for a lane that asks nothing */
    float top_speed, braking_time; /* in the world's time */
    float time_scale;
    /* For a walker, the cosine of the steepest floor; floors and ceilings are no walls to it. A
     * bird has 2. */
    float level;
    bool is_airborne; /* a walker to which low steps are no walls either */
    uint64_t layers;
    uint32_t ignored_traits; /* of colliders */
    uint32_t count;
    motes_near_wall walls[MOTES_MAX_WALLS + 1]; /* nearest first, and none behind another */
} motes_wall_query;

/* Calls motes_find_near_walls for each query and each obstacle that concerns it. */
typedef void motes_wall_finder(const void *context, motes_wall_query *queries, uint32_t count);

/* For a bird. It leaves `layers` and `time_scale` to the caller. */
static inline void motes_begin_wall_query(motes_wall_query *query, motes_vec3 position,
                                          float radius, float top_speed, float braking_time) {
    query->position = position;
    query->radius = radius;
    query->range = radius + top_speed * braking_time;
    query->top_speed = top_speed;
    query->braking_time = braking_time;
    query->level = 2;
    query->is_airborne = false;
    query->ignored_traits = query->count = 0;
}

typedef struct motes_obstacle {
    const motes_surface *surface;
    const motes_solid *solid;
} motes_obstacle;

void motes_find_near_walls(motes_wall_query *query, const motes_obstacle *obstacle,
                           const motes_kernels *kernels);

/* Sets wall `w` of a lane. The other lanes have none there, until they are given one. */
void motes_put_wall(motes_wall_lanes *walls, uint32_t lane, uint32_t w, motes_vec3 normal,
                    float least);

/* Gives the lane the query's walls, after the `first` that it has. */
void motes_put_walls(motes_wall_lanes *walls, uint32_t lane, uint32_t first,
                     const motes_wall_query *query, float dt);

#endif
