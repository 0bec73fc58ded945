/* Surfaces that particles cannot cross, at any speed. */
#ifndef MOTES_COLLIDER_H
#define MOTES_COLLIDER_H

#include <motes/geometry.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_collider {
    uint64_t id;
} motes_collider;

/* A shape is turned by `rotation` and placed at `position`. */
typedef enum motes_collider_type {
    MOTES_COLLIDER_PLANE = 0,   /* solid on the side away from `normal` */
    MOTES_COLLIDER_SPHERE = 1,  /* of `radius` */
    MOTES_COLLIDER_BOX = 2,     /* of `extent` */
    MOTES_COLLIDER_CAPSULE = 3, /* of `radius`, around a segment of `height` along y */
    MOTES_COLLIDER_GEOMETRY = 4 /* the MESH, HULL or HEIGHTFIELD `geometry` */
} motes_collider_type;

typedef enum motes_response {
    MOTES_RESPONSE_BOUNCE = 0, /* with `restitution` and `friction` */
    MOTES_RESPONSE_SLIDE = 1,  /* with `friction` alone */
    /* It stays where it hit, riding along, until its position or velocity is written or the
     * collider is removed. */
    MOTES_RESPONSE_STICK = 2,
    MOTES_RESPONSE_KILL = 3
} motes_response;

typedef struct motes_collider_def {
    uint32_t size;
    uint32_t type; /* a motes_collider_type. Default MOTES_COLLIDER_PLANE */
    motes_vec3 position;
    motes_quat rotation;
    motes_vec3 normal; /* any length but 0. Default 0, 1, 0 */
    motes_vec3 extent; /* full size. Default 1, 1, 1 */
    float radius;      /* default 1 */
    float height;      /* default 1 */
    /* 1 keeps particles inside a sphere, box, capsule or hull. 0 (default) keeps them out. A mesh
     * is a sheet, and does both. */
    uint32_t container;
    motes_geometry geometry;

    /* Steady motion, which updates `position` and `rotation`. It adds to their keys (animation.h),
     * counting from the first. A motes_move takes its place. */
    motes_vec3 velocity;         /* m/s */
    motes_vec3 angular_velocity; /* rad/s about the world's axes */

    uint32_t response; /* a motes_response. Default MOTES_RESPONSE_BOUNCE */
    float restitution; /* the share of its approach speed that a particle keeps, 0 (default) to 1 */
    float friction;    /* Coulomb coefficient, at least 0. Default 0 */
    /* 1 for a door or a crate that the host will move or remove, so that it is no part of the
     * walkable surface (navigation.h). Default 0 */
    uint32_t movable;
    uint64_t layers; /* it acts on emitters that share one of these bits. Default all */
} motes_collider_def;

MOTES_API void motes_collider_def_init(motes_collider_def *def, size_t size);

/* `collider` may be null. Set def->size before reading. Errors: ARGUMENT, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_collider_add(motes_world *world, const motes_collider_def *def,
                                          motes_collider *collider);
MOTES_API motes_status motes_collider_get(const motes_world *world, motes_collider collider,
                                          motes_collider_def *def);
MOTES_API motes_status motes_collider_set(motes_world *world, motes_collider collider,
                                          const motes_collider_def *def);
MOTES_API motes_status motes_collider_remove(motes_world *world, motes_collider collider);

/* The corners go anticlockwise seen from outside. The normals have any length: 0 if it is flat. */
typedef void motes_triangle_callback(void *user, const motes_vec3 corners[3],
                                     const motes_vec3 normals[3]);

/* Gives the triangles of a def's shape at its `position` and `rotation`, for drawing. A plane gives
 * none. `world` holds its `geometry`, and the callback must not change that world. It allocates
 * nothing. Errors: ARGUMENT. */
MOTES_API motes_status motes_collider_tessellate(const motes_world *world,
                                                 const motes_collider_def *def,
                                                 motes_triangle_callback *callback, void *user);

#ifdef __cplusplus
}
#endif
#endif
