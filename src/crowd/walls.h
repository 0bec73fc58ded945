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
    float range;  /* from its centre */
    bool upright; /* it walks: floors, ceilings and low steps are no walls to it */
    uint32_t count;
    motes_near_wall walls[MOTES_MAX_WALLS + 1]; /* nearest first, and none behind another */
} motes_wall_query;

typedef struct motes_obstacle {
    const motes_surface *surface;
    const motes_solid *solid;
} motes_obstacle;

void motes_find_near_walls(motes_wall_query *query, const motes_obstacle *obstacle,
                           const motes_kernels *kernels);

#endif
