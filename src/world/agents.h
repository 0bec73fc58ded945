/* What makes an emitter's particles agents: their settings, their components and their goals. */
#ifndef MOTES_WORLD_AGENTS_H
#define MOTES_WORLD_AGENTS_H

#include "world/selection.h"
#include "world/state.h"

motes_status motes_agent_check(const motes_world *world, const motes_source *source,
                               const motes_agent_def *def);

uint64_t motes_agent_components(const motes_agent_def *def);

/* The waypoints or the flow; null for other goals. */
const motes_geometry_def *motes_agent_route(const motes_world *world, const motes_agent_def *def);

/* Gives a new agent its first goal and its heading. */
void motes_agent_start(const motes_agent_def *def, const motes_geometry_def *route,
                       motes_pool *pool, size_t slot, motes_vec3 birthplace, motes_vec3 velocity);

/* The same for those that a host has just added, from whatever it wrote in `columns`. */
void motes_agents_restart(const motes_selection *newborn, const motes_column *columns,
                          size_t column_count);

static inline bool motes_has_goal_point(const motes_agent_def *def) {
    return def->goal_type != MOTES_GOAL_NONE && def->goal_type != MOTES_GOAL_FLOW;
}

/* Whether `goal` is a place, and so moves with the origin. */
static inline bool motes_goal_is_placed(const motes_agent_def *def) {
    return def->goal_type != MOTES_GOAL_NONE && def->goal_type != MOTES_GOAL_OFFSET;
}

/* The axis along which it never steers, or -1. */
static inline int motes_unsteered_axis(const motes_agent_def *def) {
    return def->type == MOTES_AGENT_WALKER ? 1 : -1;
}

static inline motes_vec3 motes_within_limits(motes_vec3 point) {
    return vec3_min(vec3_max(point, vec3_all(-(float)MOTES_HUGE)), vec3_all((float)MOTES_HUGE));
}

#endif
