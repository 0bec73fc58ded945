/* Finding the particles near given points. Results are exact, and the same on every machine. */
#ifndef MOTES_NEIGHBORS_H
#define MOTES_NEIGHBORS_H

#include <motes/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A sorted copy of particles' positions. It takes about 64 bytes a particle, however far apart they
 * are. It runs on its world's threads and allocator, and must be destroyed before that world. */
typedef struct motes_neighbors motes_neighbors;

typedef struct motes_neighbor {
    uint64_t id;
    float distance; /* to its centre, m */
    uint32_t place; /* in the list that motes_particles_read gave at the time of the update */
} motes_neighbor;

/* It starts empty. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_neighbors_create(const motes_world *world,
                                              motes_neighbors **neighbors);
MOTES_API void motes_neighbors_destroy(motes_neighbors *neighbors);

/* Takes in the particles of one emitter, or of all for {0}, as they are after the latest step.
 * `cell` affects only speed: give the usual distance of a search, in m. Searches more than 4 times
 * as wide are slow. Allocates only to grow. Errors: ARGUMENT, MEMORY, NOT_FOUND, CAPACITY. */
MOTES_API motes_status motes_neighbors_update(motes_neighbors *neighbors, motes_emitter emitter,
                                              float cell);

/* Both searches list a point's neighbours by rising distance, and then by place. A particle at the
 * point itself is among them. They allocate nothing and change nothing. */

/* Finds all within `radius` of each point. Those of point i are found[starts[i]] up to
 * found[starts[i + 1]], so `starts` holds count + 1. If starts[count] is more than `capacity`, only
 * `starts` is filled. Errors: ARGUMENT, CAPACITY. */
MOTES_API motes_status motes_neighbors_within(const motes_neighbors *neighbors,
                                              const motes_vec3 *points, size_t count, float radius,
                                              uint64_t *starts, motes_neighbor *found,
                                              uint64_t capacity);

/* Finds the nearest `k` within `radius`, which may be INFINITY. Point i has counts[i] of them, from
 * found[i * k]. Errors: ARGUMENT. */
MOTES_API motes_status motes_neighbors_nearest(const motes_neighbors *neighbors,
                                               const motes_vec3 *points, size_t count, float radius,
                                               uint32_t k, uint32_t *counts, motes_neighbor *found);

#ifdef __cplusplus
}
#endif
#endif
