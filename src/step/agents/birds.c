#include "step/agents/birds.h"

#include "crowd/flock.h"
#include "objects/agent.h"
#include "particles/progress.h"
#include "step/agents/obstacles.h"
#include "step/agents/transfer.h"

static motes_vec3 way_to_goal(const motes_transfer *t, size_t slot, const motes_bird *bird) {
    return vec3_without(
        vec3_sub(VEC3_AT(t->emitter->pool.column + MOTES_C_GOAL, slot), bird->position),
        t->ctx->locked_axis);
}

/* The pull of its goal against its heading. */
static motes_vec3 seek(const motes_transfer *t, size_t slot, const motes_bird *bird, float speed) {
    const motes_agent_def *def = bird->settings.def;
    const motes_pool *pool = &t->emitter->pool;
    if (bird->time_scale > 0 && vec3_length(way_to_goal(t, slot, bird)) <= def->reach) {
        if (motes_has_more_waypoints(t->emitter, slot)) {
            motes_take_next_waypoint(t->emitter, slot);
        } else {
            motes_set_goal_state(pool, slot, MOTES_ARRIVED);
        }
    }
    const motes_vec3 way = way_to_goal(t, slot, bird);
    const float distance =
        motes_max(motes_max(vec3_length(way), speed * t->crowd->dt * bird->time_scale), 1e-6f);
    float seeking = def->seeking;
    /* It would circle for ever round a waypoint that lies inside its tightest turn. */
    if (def->goal_type == MOTES_GOAL_WAYPOINTS && seeking > 0 &&
        pool->column[MOTES_C_GOAL_STATE][slot] == MOTES_UNDER_WAY) {
        const float tightness =
            motes_min(2 * speed * t->emitter->stature.braking_time / distance, 10);
        seeking += tightness * tightness;
    }
    return vec3_scale(way, seeking / distance);
}

static void gather_block(void *context, const motes_block *block) {
    const motes_transfer *t = context;
    const motes_emitter_def *def = &t->emitter->def;
    const motes_pool *pool = &t->emitter->pool;
    const bool flows = def->agent.goal_type == MOTES_GOAL_FLOW;
    const float emitter_scale = t->emitter->constants.dt / t->crowd->dt;
    const int lock = t->ctx->locked_axis;
    float flow[3][MOTES_BATCH];
    if (flows) {
        motes_sample_flow(t, block, flow);
    }
    size_t row = t->first_row + (size_t)block->row;
    for (uint32_t i = 0; i < block->count; i++) {
        const size_t slot = block->slot + i;
        if (motes_bit(block->skipped, i)) {
            continue;
        }
        motes_bird *bird = (motes_bird *)t->crowd->rows + row;
        const float speed = pool->column[MOTES_C_PREFERRED_SPEED][slot];
        const float scale = motes_agent_time_scale(pool, slot, emitter_scale);
        *bird = (motes_bird){.position = VEC3_AT(pool->column + MOTES_C_X, slot),
                             .radius = motes_pool_value(pool, MOTES_C_RADIUS, slot),
                             .velocity = vec3_scale(VEC3_AT(pool->column + MOTES_C_V, slot), scale),
                             .time_scale = scale,
                             .settings = {&def->agent},
                             .layers = def->layers};
        VEC3_PUT(t->crowd->position, row, bird->position);
        const motes_vec3 pull = flows ? vec3_scale(VEC3_AT(flow, i), def->agent.seeking)
                                : motes_has_goal_point(&def->agent) ? seek(t, slot, bird, speed)
                                                                    : vec3_all(0);
        const motes_vec3 way = vec3_unit(
            vec3_without(vec3_add(VEC3_AT(pool->column + MOTES_C_HEADING, slot), pull), lock));
        const motes_vec3 wish =
            vec3_along(motes_pool_vec3(pool, MOTES_C_PREFERRED_VELOCITY, slot), way, speed);
        bird->preferred_velocity = vec3_scale(vec3_without(wish, lock), scale);
        row++;
    }
}

static void scatter_block(void *context, const motes_block *block) {
    const motes_transfer *t = context;
    float *const *column = t->emitter->pool.column;
    const motes_bird *next = (const motes_bird *)t->crowd->rows + t->first_row + block->row;
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        const motes_bird *bird = motes_bit(block->skipped, slot - block->slot) ? NULL : next++;
        if (bird && bird->time_scale != 0) {
            const motes_vec3 v = vec3_without(
                vec3_scale(bird->preferred_velocity, 1 / bird->time_scale), t->ctx->locked_axis);
            const float speed = vec3_length(v);
            if (speed > MOTES_TURNING_SPEED * column[MOTES_C_PREFERRED_SPEED][slot] + 1e-6f &&
                speed < INFINITY) {
                VEC3_PUT(column + MOTES_C_HEADING, slot, vec3_scale(v, 1 / speed));
            }
            VEC3_PUT(column + MOTES_C_V, slot, v);
        }
    }
}

void motes_steer_birds(const motes_context *ctx, motes_crowd crowd) {
    const motes_plan plan = motes_plan_of(ctx);
    motes_flock flock = {crowd, 0, plan.collider_count > 0 ? motes_find_walls : NULL, &plan};
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_agent_def *def = &motes_emitter_at(ctx, e)->def.agent;
        flock.range = motes_max(def->type == MOTES_AGENT_FLOCK ? def->range : 0, flock.range);
    }
    motes_transfer_agents(ctx, &crowd, MOTES_AGENT_FLOCK, gather_block);
    motes_flock_choose(&flock, &ctx->runner);
    motes_transfer_agents(ctx, &crowd, MOTES_AGENT_FLOCK, scatter_block);
}
