/* An agent's MOTES_C_PROGRESS, whose bits kernels/walkers.h names, and the state of its goal. */
#ifndef MOTES_PARTICLES_PROGRESS_H
#define MOTES_PARTICLES_PROGRESS_H

#include "base/xz.h"
#include "particles/pool.h"

static inline uint32_t motes_progress(const motes_pool *pool, size_t slot) {
    return motes_word_at(pool->column[MOTES_C_PROGRESS], slot);
}

static inline void motes_change_progress(const motes_pool *pool, size_t slot, uint32_t cleared,
                                         uint32_t set) {
    motes_set_word(pool->column[MOTES_C_PROGRESS], slot,
                   (motes_progress(pool, slot) & ~cleared) | set);
}

/* After a change of goal. A walker keeps its corners, so that it goes on until it has new ones. */
static inline void motes_set_out(const motes_pool *pool, size_t slot) {
    pool->column[MOTES_C_GOAL_STATE][slot] = MOTES_UNDER_WAY;
    if (motes_progress(pool, slot) & MOTES_SETTLED && pool->column[MOTES_C_IMPATIENCE]) {
        pool->column[MOTES_C_IMPATIENCE][slot] = 0;
    }
    motes_change_progress(pool, slot, MOTES_SETTLED | MOTES_IS_ROUTED | MOTES_ROUTE_ENDS, 0);
}

/* Before `goal` is stored. One that creeps is not reported again in every step: an agent has still
 * arrived while the goal is within its radius, and a route to it will say if it can now be reached.
 */
static inline void motes_change_goal(const motes_pool *pool, size_t slot, motes_vec3 goal) {
    const float state = pool->column[MOTES_C_GOAL_STATE][slot],
                radius = motes_pool_value(pool, MOTES_C_RADIUS, slot);
    const bool creeps =
        vec3_length(vec3_sub(goal, VEC3_AT(pool->column + MOTES_C_GOAL, slot))) <= radius;
    const bool is_there =
        xz_distance(xz_of(goal), xz_of(VEC3_AT(pool->column + MOTES_C_X, slot))) <= radius;
    motes_set_out(pool, slot);
    if (creeps && (is_there || state == MOTES_UNREACHABLE)) {
        pool->column[MOTES_C_GOAL_STATE][slot] = state;
    }
}

/* Raises the state's event, if the state is new. */
static inline void motes_set_goal_state(const motes_pool *pool, size_t slot,
                                        motes_goal_state state) {
    float *stored = &pool->column[MOTES_C_GOAL_STATE][slot];
    if (*stored != (float)state) {
        *stored = (float)state;
        motes_change_progress(pool, slot, 0, MOTES_EVENT_ARRIVAL * (uint32_t)state);
    }
}

static_assert(MOTES_EVENT_ARRIVAL * MOTES_UNREACHABLE == MOTES_EVENT_UNREACHABLE,
              "a state's number gives its event");

#endif
