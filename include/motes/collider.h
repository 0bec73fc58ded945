/* Surfaces that particles cannot cross, at any speed. */
#ifndef MOTES_COLLIDER_H
#define MOTES_COLLIDER_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_collider {
    uint64_t id;
} motes_collider;

typedef enum motes_collider_type {
    MOTES_COLLIDER_PLANE = 0 /* through `position`; solid on the side away from `normal` */
} motes_collider_type;

typedef struct motes_collider_def {
    uint32_t size;
    uint32_t type; /* a motes_collider_type. Default MOTES_COLLIDER_PLANE */
    motes_vec3 position;
    motes_vec3 normal; /* any length but 0. Default 0, 1, 0 */
    float restitution; /* the share of its approach speed that a particle keeps, 0 (default) to 1 */
    float friction;    /* Coulomb coefficient, at least 0. Default 0 */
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

#ifdef __cplusplus
}
#endif
#endif
