/* Where a throw will go, and how to aim one. Nothing here changes the world or allocates. */
#ifndef MOTES_TRAJECTORY_H
#define MOTES_TRAJECTORY_H

#include <motes/collider.h>
#include <motes/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is thrown, and how far ahead to look. */
typedef struct motes_throw_def {
    uint32_t size;
    uint32_t steps;        /* up to 1,000,000. Default 600 */
    motes_emitter emitter; /* whose particles it moves like; {0} (default) for a plain one */
    double radius;         /* m. Default 0 */
} motes_throw_def;

MOTES_API void motes_throw_def_init(motes_throw_def *def, size_t size);

typedef struct motes_hit {
    motes_collider collider; /* {0} if it hit nothing; the rest is then 0 */
    double time;             /* seconds from now */
    uint32_t step;           /* the index of the first point after it */
    motes_vec3 position;     /* of the particle's centre */
    motes_vec3 normal;
    motes_vec3 velocity; /* on the way in */
} motes_hit;

/* Steps `count` throws with the world's own forces and colliders. points[i * def->steps + s] is
 * throw i after s + 1 steps, with the same bits as a particle added now; hits[i] is its first
 * contact. Colliders go on moving, and keys go on playing. Either output may be null.
 * Contacts, links and steering are left out.
 * A throw that overflows, where a particle would be removed, has points that are not finite.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_trajectory_preview(const motes_world *world,
                                                const motes_throw_def *def, size_t count,
                                                const motes_vec3 *positions,
                                                const motes_vec3 *velocities, motes_vec3 *points,
                                                motes_hit *hits);

typedef struct motes_aim {
    uint32_t size;
    uint32_t shots;       /* 0: out of range; 1: only the flat shot arrives in time; 2: both */
    motes_vec3 flat, lob; /* launch velocities */
    double flat_time, lob_time; /* seconds of flight */
} motes_aim;

/* Finds the launch velocities of a given speed whose stepped paths pass through `target` within
 * def->steps. It allows for every force, and ignores colliders: preview a shot to see if it is
 * blocked. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_trajectory_aim(const motes_world *world, const motes_throw_def *def,
                                            motes_vec3 origin, motes_vec3 target, float speed,
                                            motes_aim *aim);

/* The exact parabola, which only the Verlet integrators follow: origin + v t + a t^2 / 2. */
MOTES_API motes_vec3 motes_trajectory_parabola(motes_vec3 origin, motes_vec3 velocity,
                                               motes_vec3 acceleration, double time);

#ifdef __cplusplus
}
#endif
#endif
