#include "step/emit/agents.h"

#include "objects/agent.h"

static motes_vec3 first_goal(const motes_agent_def *def, const motes_geometry_def *route,
                             motes_vec3 birthplace) {
    switch ((motes_goal_type)def->goal_type) {
    case MOTES_GOAL_POINT:
        return def->goal;
    case MOTES_GOAL_OFFSET:
        return vec3_add(birthplace, def->goal);
    case MOTES_GOAL_MIRROR:
        return vec3_sub(vec3_scale(def->goal, 2), birthplace);
    case MOTES_GOAL_WAYPOINTS:
        return vec3_add(def->goal, route->points[0]);
    case MOTES_GOAL_NONE:
    case MOTES_GOAL_FLOW:
        break;
    }
    return birthplace;
}

/* An agent first heads along its velocity, or else toward its goal, or else along z. */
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
    const motes_agent_def *def = &motes_emitter_of(block)->def.agent;
    motes_pool *pool = block->pool;
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        if (!motes_bit(block->skipped, slot - block->slot)) {
            motes_vec3 x = VEC3_AT(pool->column + MOTES_C_X, slot);
            motes_vec3 goal = r->has_goals ? VEC3_AT(pool->column + MOTES_C_GOAL, slot)
                                           : first_goal(def, r->route, x);
            start_at(def, pool, slot, goal, x, VEC3_AT(pool->column + MOTES_C_V, slot));
        }
    }
}

void motes_agents_restart(motes_emitter_state *emitter, uint64_t count, const motes_column *columns,
                          size_t column_count) {
    if (emitter->def.agent.type == MOTES_AGENT_NONE) {
        return;
    }
    restarting r = {emitter->route, false};
    for (size_t c = 0; c < column_count; c++) {
        r.has_goals = r.has_goals || columns[c].attribute == MOTES_GOAL;
    }
    motes_pool_visit(&emitter->pool, emitter->pool.live - count, emitter->pool.live, restart_block,
                     &r);
}
