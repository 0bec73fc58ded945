#include "crowd/walls.h"

#include "geometry/shapes.h"

/* A walker is over or under a point that lies at more than 45 degrees from it. */
#define STEEP 0.707f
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
    const float rise = fabsf(wall.normal.y);
    if (l->query->level <= 1 &&
        (fabsf(basis_apply(&pose->basis, face).y) > l->query->level || rise > STEEP ||
         (l->query->is_airborne &&
          rise * distance > STEEP * l->query->radius + (1 - FLUSH) * distance))) {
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

void motes_put_wall(motes_wall_lanes *walls, uint32_t lane, uint32_t w, motes_vec3 normal,
                    float least) {
    if (w == walls->count) {
        memset(walls->normal[w], 0, sizeof walls->normal[w]);
        motes_fill(walls->least[w], -1, MOTES_AGENT_BATCH);
        walls->count++;
    }
    VEC3_PUT(walls->normal[w], lane, normal);
    walls->least[w][lane] = least;
}

void motes_put_walls(motes_wall_lanes *walls, uint32_t lane, uint32_t first,
                     const motes_wall_query *query, float dt) {
    for (uint32_t w = 0; w < query->count && first + w < MOTES_MAX_WALLS; w++) {
        const motes_near_wall *wall = &query->walls[w];
        const motes_vec3 normal = vec3_without(wall->normal, query->level <= 1 ? 1 : -1);
        const float scale = 1 / motes_max(vec3_length(normal), 0.5f);
        const float gap = motes_max(wall->distance - query->radius, 0);
        const float advance = wall->advance * motes_min(query->time_scale, 1);
        motes_put_wall(walls, lane, first + w, vec3_scale(normal, scale),
                       motes_min((advance / dt - gap / query->braking_time) * scale,
                                 query->top_speed * MOTES_MOST_ASKED));
    }
}
