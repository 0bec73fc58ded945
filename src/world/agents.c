#include "world/agents.h"

#include "platform/error.h"
#include "world/geometry.h"

static motes_status check_route(const motes_world *world, const motes_agent_def *def) {
    const motes_geometry_record *route;
    if (def->goal_type == MOTES_GOAL_WAYPOINTS) {
        MOTES_TRY(motes_geometry_require(world, "agent", def->geometry, 1 << MOTES_GEOMETRY_POINTS,
                                         "points", &route));
        return route->def.point_count > 0
                   ? MOTES_OK
                   : motes_refuse("agent", "waypoints", "must have at least one point");
    }
    return def->goal_type == MOTES_GOAL_FLOW
               ? motes_geometry_require(world, "agent", def->geometry,
                                        1 << MOTES_GEOMETRY_VECTOR_GRID, "a vector grid", &route)
               : MOTES_OK;
}

motes_status motes_agent_check(const motes_world *world, const motes_source *source,
                               const motes_agent_def *def) {
    const motes_agent_def *old = &source->def.agent;
    if (source->object.id != 0 && (def->type != old->type || def->goal_type != old->goal_type)) {
        return motes_refuse("emitter", "agent.type", "and agent.goal_type cannot be changed");
    }
    if (def->type == MOTES_AGENT_NONE) {
        return def->goal_type == MOTES_GOAL_NONE
                   ? MOTES_OK
                   : motes_refuse("emitter", "agent.type", "must be set if there is a goal");
    }
    MOTES_TRY(motes_refuse_shard(world, "agents"));
    if (def->max_speed > 0 && def->max_speed < def->speed.max) {
        return motes_refuse("emitter", "agent.max_speed", "is %g, below its speed of %g",
                            def->max_speed, def->speed.max);
    }
    return check_route(world, def);
}

uint64_t motes_agent_components(const motes_agent_def *def) {
    if (def->type == MOTES_AGENT_NONE) {
        return 0;
    }
    return MOTES_COMPONENT_BITS(MOTES_C_HEADING, 3) | MOTES_COMPONENT_BIT(MOTES_C_PACE) |
           (motes_has_goal_point(def) ? MOTES_COMPONENT_BITS(MOTES_C_GOAL, 3) : 0) |
           (def->goal_type == MOTES_GOAL_WAYPOINTS ? MOTES_COMPONENT_BIT(MOTES_C_WAYPOINT) : 0);
}

const motes_geometry_def *motes_agent_route(const motes_world *world, const motes_agent_def *def) {
    if (def->goal_type != MOTES_GOAL_WAYPOINTS && def->goal_type != MOTES_GOAL_FLOW) {
        return NULL;
    }
    const motes_object *route = motes_object_lookup(world, MOTES_GEOMETRIES, def->geometry.id);
    return &((const motes_geometry_record *)route)->def;
}

static motes_vec3 first_goal(const motes_agent_def *def, const motes_geometry_def *route,
                             motes_vec3 birthplace) {
    switch (def->goal_type) {
    case MOTES_GOAL_POINT:
        return def->goal;
    case MOTES_GOAL_OFFSET:
        return vec3_add(birthplace, def->goal);
    case MOTES_GOAL_MIRROR:
        return vec3_sub(vec3_scale(def->goal, 2), birthplace);
    case MOTES_GOAL_WAYPOINTS:
        return vec3_add(def->goal, route->points[0]);
    default:
        return birthplace;
    }
}

/* Along its velocity, or else toward its goal, or else along z. */
static void start_at(const motes_agent_def *def, motes_pool *pool, size_t slot, motes_vec3 goal,
                     motes_vec3 birthplace, motes_vec3 velocity) {
    const motes_vec3 choices[2] = {vec3_sub(goal, birthplace), velocity};
    motes_vec3 heading = vec3(0, 0, 1);
    for (int c = 0; c < 2; c++) {
        motes_vec3 way = vec3_without(motes_within_limits(choices[c]), motes_unsteered_axis(def));
        heading = vec3_largest(way) > 0 ? vec3_unit(way) : heading;
    }
    VEC3_PUT(pool->column + MOTES_C_HEADING, slot, heading);
    if (pool->column[MOTES_C_GOAL]) {
        VEC3_PUT(pool->column + MOTES_C_GOAL, slot, motes_within_limits(goal));
    }
}

void motes_agent_start(const motes_agent_def *def, const motes_geometry_def *route,
                       motes_pool *pool, size_t slot, motes_vec3 birthplace, motes_vec3 velocity) {
    start_at(def, pool, slot, first_goal(def, route, birthplace), birthplace, velocity);
}

typedef struct restarting {
    const motes_geometry_def *route;
    bool has_goals;
} restarting;

static void restart_block(void *context, const motes_block *block) {
    const restarting *r = context;
    const motes_agent_def *def = &block->source->def.agent;
    motes_pool *pool = &block->source->pool;
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        if (!motes_bit(block->skipped, slot - block->slot)) {
            motes_vec3 x = VEC3_AT(pool->column + MOTES_C_X, slot);
            motes_vec3 goal = r->has_goals ? VEC3_AT(pool->column + MOTES_C_GOAL, slot)
                                           : first_goal(def, r->route, x);
            start_at(def, pool, slot, goal, x, VEC3_AT(pool->column + MOTES_C_V, slot));
        }
    }
}

void motes_agents_restart(const motes_selection *newborn, const motes_column *columns,
                          size_t column_count) {
    const motes_agent_def *def = &newborn->only->def.agent;
    if (def->type == MOTES_AGENT_NONE) {
        return;
    }
    restarting r = {motes_agent_route(newborn->world, def), false};
    for (size_t c = 0; c < column_count; c++) {
        r.has_goals = r.has_goals || columns[c].attribute == MOTES_GOAL;
    }
    motes_visit(newborn, 0, newborn->query.count, restart_block, &r);
}
