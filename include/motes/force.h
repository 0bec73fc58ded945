/* Forces that fill a world. They are accelerations: a particle's mass makes no difference. */
#ifndef MOTES_FORCE_H
#define MOTES_FORCE_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_force {
    uint64_t id;
} motes_force;

typedef enum motes_force_type {
    MOTES_FORCE_GRAVITY = 0, /* `acceleration` everywhere */
    MOTES_FORCE_DRAG = 1,    /* velocity nears `wind` as exp(-rate * t); stable at any rate */
    MOTES_FORCE_SPRING = 2   /* `strength` * (`position` - x); strength is in 1/s^2 */
} motes_force_type;

/* Each type reads only the fields that it names above. */
typedef struct motes_force_def {
    uint32_t size;
    uint32_t type;           /* a motes_force_type. Default MOTES_FORCE_GRAVITY */
    motes_vec3 acceleration; /* m/s^2. Default 0, -9.81, 0 */
    float rate;              /* 1/s, at least 0. Default 0 */
    motes_vec3 wind;         /* m/s */
    motes_vec3 position;
    float strength; /* default 1 */
} motes_force_def;

MOTES_API void motes_force_def_init(motes_force_def *def, size_t size);

/* `force` may be null. Set def->size before reading. Errors: ARGUMENT, MEMORY, NOT_FOUND. */
MOTES_API motes_status motes_force_add(motes_world *world, const motes_force_def *def,
                                       motes_force *force);
MOTES_API motes_status motes_force_get(const motes_world *world, motes_force force,
                                       motes_force_def *def);
MOTES_API motes_status motes_force_set(motes_world *world, motes_force force,
                                       const motes_force_def *def);
MOTES_API motes_status motes_force_remove(motes_world *world, motes_force force);

#ifdef __cplusplus
}
#endif
#endif
