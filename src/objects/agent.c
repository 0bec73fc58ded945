#include "objects/agent.h"

#include "objects/geometry.h"
#include "particles/attributes.h"

static motes_status check_route(const motes_object_list *geometries, const motes_agent_def *def) {
    const motes_geometry_record *route;
    if (def->goal_type == MOTES_GOAL_WAYPOINTS) {
        MOTES_TRY(motes_geometry_require(geometries, "agent", def->geometry,
                                         1 << MOTES_GEOMETRY_POINTS, "points", &route));
        return route->def.point_count > 0
                   ? MOTES_OK
                   : motes_refuse("agent", "waypoints", "must have at least one point");
    }
    return def->goal_type == MOTES_GOAL_FLOW
               ? motes_geometry_require(geometries, "agent", def->geometry,
                                        1 << MOTES_GEOMETRY_VECTOR_GRID, "a vector grid", &route)
               : MOTES_OK;
}

motes_status motes_check_agent_def(const motes_object_list *geometries,
                                   const motes_agent_def *def) {
    if (def->type == MOTES_AGENT_NONE) {
        return def->goal_type == MOTES_GOAL_NONE
                   ? MOTES_OK
                   : motes_refuse("emitter", "agent.type", "must be set if there is a goal");
    }

    if (def->max_speed > 0 && def->max_speed < def->speed.max) {
        return motes_refuse("emitter", "agent.max_speed", "is %g, below its speed of %g",
                            def->max_speed, def->speed.max);
    }
    return check_route(geometries, def);
}

uint64_t motes_agent_components(const motes_agent_def *def) {
    if (def->type == MOTES_AGENT_NONE) {
        return 0;
    }
    return MOTES_COMPONENT_BITS(MOTES_C_HEADING, 3) | MOTES_COMPONENT_BIT(MOTES_C_PREFERRED_SPEED) |
           (motes_has_goal_point(def) ? MOTES_COMPONENT_BITS(MOTES_C_GOAL, 3) : 0) |
           (def->goal_type == MOTES_GOAL_WAYPOINTS ? MOTES_COMPONENT_BIT(MOTES_C_WAYPOINT) : 0);
}

const motes_geometry_def *motes_agent_route(const motes_object_list *geometries,
                                            const motes_agent_def *def) {
    if (def->goal_type != MOTES_GOAL_WAYPOINTS && def->goal_type != MOTES_GOAL_FLOW) {
        return NULL;
    }
    const motes_object *route = motes_list_lookup(geometries, def->geometry.id);
    return &((const motes_geometry_record *)route)->def;
}
