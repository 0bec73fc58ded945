/* The settings that make an emitter's particles agents. */
#ifndef MOTES_OBJECTS_AGENT_H
#define MOTES_OBJECTS_AGENT_H

#include "base/vec3.h"
#include "objects/object.h"

#include <motes/crowd.h>

/* Whether each agent stores a point to head for. */
static inline bool motes_has_goal_point(const motes_agent_def *def) {
    return def->goal_type != MOTES_GOAL_NONE && def->goal_type != MOTES_GOAL_FLOW;
}

/* Whether `goal` is a place, and so moves with the origin. */
static inline bool motes_goal_is_placed(const motes_agent_def *def) {
    return def->goal_type != MOTES_GOAL_NONE && def->goal_type != MOTES_GOAL_OFFSET;
}

/* The axis along which an agent never steers, or -1. */
static inline int motes_unsteered_axis(const motes_agent_def *def) {
    return def->type == MOTES_AGENT_WALKER ? 1 : -1;
}

/* Clamps each coordinate to +-MOTES_HUGE. */
static inline motes_vec3 motes_within_limits(motes_vec3 point) {
    return vec3_min(vec3_max(point, vec3_all(-(float)MOTES_HUGE)), vec3_all((float)MOTES_HUGE));
}

/* The def's `speed`, with its type's default in place of MOTES_AGENT_DEFAULT. */
motes_range motes_agent_speed(const motes_agent_def *def);

/* Checks what the emitter's table of properties cannot. */
motes_status motes_check_agent_def(const motes_object_list *geometries, const motes_agent_def *def);

/* The components that a pool of these agents needs. */
uint64_t motes_agent_components(const motes_agent_def *def);

/* And those that it needs too, but which may all be 0. */
uint64_t motes_progress_components(const motes_agent_def *def, bool navigates);

/* The geometry of the waypoints or the flow; null for other goals. The def must have been
 * checked. */
const motes_geometry_def *motes_agent_route(const motes_object_list *geometries,
                                            const motes_agent_def *def);

#endif
