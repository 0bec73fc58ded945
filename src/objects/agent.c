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

motes_range motes_agent_speed(const motes_agent_def *def) {
    /* The mean free speed of pedestrians (Weidmann, 1993). */
    float usual = def->type == MOTES_AGENT_WALKER ? 1.34f : 1;
    usual = def->max_speed > 0 ? motes_min(usual, def->max_speed) : usual;
    const motes_range given = def->speed;
    const float max = given.max == MOTES_AGENT_DEFAULT ? motes_max(usual, given.min) : given.max;
    return (motes_range){given.min == MOTES_AGENT_DEFAULT ? motes_min(usual, max) : given.min, max};
}

motes_status motes_check_agent_def(const motes_object_list *geometries,
                                   const motes_agent_def *def) {
    if (def->type == MOTES_AGENT_NONE) {
        return def->goal_type == MOTES_GOAL_NONE
                   ? MOTES_OK
                   : motes_refuse("emitter", "agent.type", "must be set if there is a goal");
    }
    const motes_range speed = motes_agent_speed(def);
    MOTES_TRY(motes_check_range("emitter", "agent.speed", speed.min, 0, speed.max));
    if (def->max_speed > 0 && def->max_speed < speed.max) {
        return motes_refuse("emitter", "agent.max_speed", "is %g, below its speed of %g",
                            def->max_speed, speed.max);
    }
    if (def->step_height != MOTES_AGENT_DEFAULT) {
        MOTES_TRY(motes_check_range("emitter", "agent.step_height", def->step_height, 0,
                                    MOTES_AGENT_LIMIT));
    }
    if (def->height != MOTES_AGENT_DEFAULT && !(def->height > motes_max(def->step_height, 0))) {
        return motes_refuse("emitter", "agent.height",
                            "is %g, and must be above 0 and its step_height", def->height);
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

uint64_t motes_progress_components(const motes_agent_def *def, bool navigates) {
    if (def->type == MOTES_AGENT_NONE) {
        return 0;
    }
    const int end = def->type != MOTES_AGENT_WALKER ? MOTES_C_GROUND_SPEED
                    : navigates                     ? MOTES_COMPONENTS
                                                    : MOTES_C_TRIANGLE;
    return MOTES_COMPONENT_BITS(MOTES_C_GOAL_STATE, end - MOTES_C_GOAL_STATE);
}

const motes_geometry_def *motes_agent_route(const motes_object_list *geometries,
                                            const motes_agent_def *def) {
    if (def->goal_type != MOTES_GOAL_WAYPOINTS && def->goal_type != MOTES_GOAL_FLOW) {
        return NULL;
    }
    const motes_object *route = motes_list_lookup(geometries, def->geometry.id);
    return &((const motes_geometry_record *)route)->def;
}
