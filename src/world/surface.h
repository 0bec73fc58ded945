/* A collider as the kernels see it during one step. */
#ifndef MOTES_WORLD_SURFACE_H
#define MOTES_WORLD_SURFACE_H

#include "geometry/mesh.h"

#include <motes/world.h>

typedef struct motes_collider_record motes_collider_record;

typedef struct motes_placed {
    motes_surface surface;
    motes_solid solid;
} motes_placed;

static inline bool motes_collider_drifts(const motes_collider_def *def) {
    return vec3_largest(def->velocity) > 0 || vec3_largest(def->angular_velocity) > 0;
}

/* Whether it acts only near itself, so that bounds can cull it. */
static inline bool motes_collider_is_bounded(const motes_collider_def *def,
                                             const motes_mesh *mesh) {
    const motes_half_space *walls;
    bool is_sheet = mesh && def->container && motes_mesh_walls(mesh, &walls) == 0;
    return def->type != MOTES_COLLIDER_PLANE && (!def->container || is_sheet);
}

/* Its def at any time, with its keys and steady motion applied. */
motes_collider_def motes_collider_def_at(const motes_collider_record *collider, double time);

/* For the step with this number, which may lie ahead. */
void motes_collider_place(const motes_world *world, const motes_collider_record *collider,
                          uint64_t step, motes_placed *placed);

#endif
