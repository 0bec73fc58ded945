#include "crowd/walls.h"

#include "geometry/shapes.h"

/* Ground of up to 45 degrees can be walked on. */
#define LEVEL 0.707f
/* Allows for rounding between the faces of one flat wall. */
#define FLUSH 0.999f

typedef struct wall_search {
    motes_wall_query *query;
    const motes_surface *surface;
    motes_vec3 local; /* the agent, in the obstacle's frame */
} wall_search;

/* A seam in a flat wall would otherwise look like a corner that is coming up. */
static bool hides(const motes_near_wall *near, const motes_near_wall *far) {
    return vec3_dot(near->normal, far->normal) * far->distance >= FLUSH * near->distance;
}

static void keep(motes_wall_query *query, motes_near_wall wall) {
    motes_near_wall *walls = query->walls, farther[MOTES_MAX_WALLS];
    uint32_t at = 0, behind = 0;
    for (; at < query->count && walls[at].distance <= wall.distance; at++) {
        if (hides(&walls[at], &wall)) {
            return;
        }
    }
    for (uint32_t w = at; w < query->count; w++) {
        farther[behind] = walls[w];
        behind += !hides(&wall, &walls[w]);
    }
    walls[at++] = wall;
    memcpy(walls + at, farther, behind * sizeof wall);
    query->count = at + behind < MOTES_MAX_WALLS ? at + behind : MOTES_MAX_WALLS;
}

/* `face` is the surface's own normal, which differs from `normal` beyond a triangle's edge. */
static void consider_face(void *context, motes_vec3 face, motes_vec3 normal, float distance) {
    const wall_search *l = context;
    const motes_pose *pose = &l->surface->start_pose;
    if (!(distance < l->query->range)) {
        return;
    }
    motes_near_wall wall = {basis_apply(&pose->basis, normal), distance, 0};
    if (l->query->upright &&
        (fabsf(basis_apply(&pose->basis, face).y) > LEVEL || fabsf(wall.normal.y) > LEVEL ||
         fabsf(wall.normal.y) * distance > LEVEL * l->query->radius + (1 - FLUSH) * distance)) {
        return;
    }
    if (l->surface->moving) {
        motes_vec3 point = vec3_along(l->local, normal, -distance);
        wall.advance = l->surface->velocity_scale *
                       vec3_dot(wall.normal, vec3_sub(pose_apply(&l->surface->pose, point),
                                                      pose_apply(pose, point)));
    }
    keep(l->query, wall);
}

void motes_find_near_walls(motes_wall_query *query, const motes_obstacle *obstacle,
                           const motes_kernels *kernels) {
    const motes_box *bounds = &obstacle->surface->bounds;
    motes_vec3 nearest = vec3_min(vec3_max(query->position, bounds->min), bounds->max);
    if (!(vec3_largest(vec3_sub(nearest, query->position)) < query->range)) {
        return;
    }
    const motes_solid *solid = obstacle->solid;
    wall_search l = {query, obstacle->surface,
                     pose_undo(&obstacle->surface->start_pose, query->position)};
    motes_shape_of(solid)->visit_near(solid, kernels, l.local, query->range, consider_face, &l);
}
