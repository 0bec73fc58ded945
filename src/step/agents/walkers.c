#include "step/agents/walkers.h"

#include "geometry/navmesh/trace.h"
#include "objects/agent.h"
#include "step/agents/following.h"
#include "step/agents/obstacles.h"
#include "step/agents/settling.h"

/* A walker looks as far as its sight each time that it has gone about this many radii. */
#define LOOKING 0.5f

enum {
    LONGEST_PERIOD = 8
};

static motes_walker_columns columns_of(const motes_transfer *t, const motes_block *block,
                                       float *time_scale) {
    const motes_pool *pool = block->pool;
    const float emitter_scale = t->emitter->constants.dt / t->crowd->dt;
    const size_t slot = block->slot;
    motes_fill(time_scale, emitter_scale, block->count);
    for (uint32_t i = 0;
         (pool->column[MOTES_C_TIME_SCALE] || pool->column[MOTES_C_STUCK_TO]) && i < block->count;
         i++) {
        time_scale[i] = motes_agent_time_scale(pool, slot + i, emitter_scale);
    }
    motes_walker_columns columns = {
        .count = block->count,
        .skipped = block->skipped,
        .radius = motes_pool_lanes(pool, MOTES_C_RADIUS, slot),
        .time_scale = time_scale,
        .progress = pool->column[MOTES_C_PROGRESS] + slot,
        .id = pool->column[MOTES_C_ID] + slot,
        .preferred_speed = pool->column[MOTES_C_PREFERRED_SPEED] + slot,
        .ground_speed = pool->column[MOTES_C_GROUND_SPEED] + slot,
        .impatience = pool->column[MOTES_C_IMPATIENCE] + slot,
        .sight = pool->column[MOTES_C_SIGHT] + slot,
        .pace = pool->column[MOTES_C_PACE] + slot,
        .dodge = pool->column[MOTES_C_DODGE] + slot,
        .steered = {(float)(t->ctx->locked_axis != 0), (float)(t->ctx->locked_axis != 2)}};
    for (int axis = 0; axis < 3; axis++) {
        columns.x[axis] = pool->column[MOTES_C_X + axis] + slot;
        columns.v[axis] = pool->column[MOTES_C_V + axis] + slot;
        columns.heading[axis] = pool->column[MOTES_C_HEADING + axis] + slot;
    }
    return columns;
}

static uint32_t review_mask(float dt) {
    uint32_t period = MOTES_REVIEW_PERIOD;
    while (period > 1 && (float)period * dt > 0.3f) {
        period /= 2;
    }
    return period - 1;
}

/* `wish` is scratch for what the host and a flow ask. */
static motes_walker_goals goals_of(const motes_transfer *t, const motes_block *block,
                                   float wish[3][MOTES_BATCH]) {
    const motes_agent_def *def = &t->emitter->def.agent;
    const motes_stature *stature = &t->emitter->stature;
    const motes_navigation *navigation = t->ctx->navigation;
    float *const *column = block->pool->column;
    const size_t slot = block->slot;
    motes_walker_goals goals = {.goal_state = column[MOTES_C_GOAL_STATE] + slot,
                                .dt = t->crowd->dt,
                                .braking_time = stature->braking_time,
                                .reach = def->reach,
                                .radius = stature->radius,
                                .speed = stature->gait.speed,
                                .top_speed = stature->gait.top_speed,
                                .least_sight = ((const motes_walkers *)t->crowd)->least_sight,
                                .owner = t->place << MOTES_OWNER_SHIFT,
                                .turn = (uint32_t)t->ctx->steps,
                                .review_mask = review_mask(t->emitter->constants.dt)};
    if (def->goal_type == MOTES_GOAL_FLOW) {
        motes_sample_flow(t, block, wish);
    }
    for (size_t k = 0; k < 2; k++) {
        const motes_lanes host =
            motes_pool_lanes(block->pool, MOTES_C_PREFERRED_VELOCITY + 2 * (int)k, slot);
        if (def->goal_type != MOTES_GOAL_FLOW) {
            motes_spread(host, block->count, wish[2 * k]);
        }
        for (uint32_t i = 0; def->goal_type == MOTES_GOAL_FLOW && i < block->count; i++) {
            wish[2 * k][i] =
                motes_lane(host, i) + wish[2 * k][i] * column[MOTES_C_PREFERRED_SPEED][slot + i];
        }
        goals.wish[k] = wish[2 * k];
        goals.goal[k] = motes_has_goal_point(def) ? column[MOTES_C_GOAL + 2 * k] + slot : NULL;
        for (size_t c = 0; navigation && c < 3; c++) {
            const size_t corner = c < 2 ? c : MOTES_ROUTE_CORNERS - 1;
            goals.corners[c][k] = column[MOTES_C_CORNERS + 3 * corner + 2 * k] + slot;
        }
    }
    if (def->goal_type == MOTES_GOAL_WAYPOINTS) {
        goals.waypoint = column[MOTES_C_WAYPOINT] + slot;
        goals.last_waypoint = def->loop ? UINT32_MAX : (uint32_t)t->emitter->route->point_count - 1;
    }
    if (navigation) {
        goals.clearance = column[MOTES_C_CLEARANCE] + slot;
        goals.origin = xz_of(navigation->def.position);
    }
    return goals;
}

static size_t row_of(const motes_transfer *t, const motes_block *block, uint32_t lane) {
    uint32_t skipped =
        motes_count_bits(block->skipped[lane / 64] & (((uint64_t)1 << lane % 64) - 1));
    for (uint32_t word = 0; block->kept < block->count && word < lane / 64; word++) {
        skipped += motes_count_bits(block->skipped[word]);
    }
    return t->first_row + (size_t)block->row + lane - skipped;
}

static void follow_routes(const motes_transfer *t, const motes_block *block,
                          const motes_walker_summary *summary) {
    const motes_navigation *navigation = t->ctx->navigation;
    const motes_navmesh *mesh = navigation->navigator.mesh;
    const motes_pool *pool = block->pool;
    MOTES_FOR_LANES(i, summary->near_edge[word] | summary->due[word]) {
        motes_prefetch_past(mesh->triangles,
                            motes_word_at(pool->column[MOTES_C_TRIANGLE], block->slot + i) *
                                sizeof *mesh->triangles);
    }
    MOTES_FOR_LANES(i, summary->near_edge[word] | summary->due[word] | summary->on_corner[word]) {
        const size_t slot = block->slot + i, row = row_of(t, block, i);
        motes_walker *walker = (motes_walker *)t->crowd->rows + row;
        const motes_nav_spot spot = motes_spot_of(navigation, pool, slot, walker->position);
        if (spot.triangle != MOTES_NAV_NONE && motes_bit(summary->near_edge, i)) {
            const float step =
                t->emitter->stature.gait.top_speed * t->crowd->dt * walker->time_scale;
            motes_xz edges[2];
            pool->column[MOTES_C_CLEARANCE][slot] = motes_nav_walls(mesh, spot, step, edges);
            walker->owner |= edges[0].x != 0 || edges[0].z != 0 ? MOTES_BESIDE_EDGE : 0;
            walker->edge = edges[0];
            if (edges[1].x != 0 || edges[1].z != 0) {
                walker->owner |= MOTES_IN_CORNER;
                t->crowd->second_edges[row] = edges[1];
            }
        }
        if (spot.triangle != MOTES_NAV_NONE &&
            (motes_bit(summary->due, i) || motes_bit(summary->on_corner, i))) {
            motes_review_route(navigation, pool, slot, spot, motes_bit(summary->on_corner, i));
        }
    }
}

static void gather_block(void *context, const motes_block *block) {
    const motes_transfer *t = context;
    const motes_crowd *crowd = t->crowd;
    const size_t row = t->first_row + (size_t)block->row;
    float time_scale[MOTES_BATCH], wish[3][MOTES_BATCH];
    const motes_walker_columns columns = columns_of(t, block, time_scale);
    const motes_walker_goals goals = goals_of(t, block, wish);
    motes_walker_summary summary;
    memset(&summary.sights, 0, sizeof summary - offsetof(motes_walker_summary, sights));
    t->ctx->kernels->describe_walkers(&columns, &goals, (motes_walker *)crowd->rows + row,
                                      &summary);
    for (size_t c = 0; c < 5; c++) {
        memcpy((c < 3 ? crowd->position[c] : crowd->stops[c - 3]) + row, summary.columns[c],
               block->kept * sizeof(float));
    }
    motes_shared_add(t->total, summary.sights);
    motes_count_settled(t, block);
    if (t->ctx->navigation) {
        follow_routes(t, block, &summary);
    }
    MOTES_FOR_LANES(i, summary.at_goal[word]) {
        /* Until it lands, its goal may be on another floor or behind a wall. */
        if (t->ctx->navigation && !(motes_progress(block->pool, block->slot + i) & MOTES_FOOTING)) {
            continue;
        }
        if (motes_has_more_waypoints(t->emitter, block->slot + i)) {
            motes_take_next_waypoint(t->emitter, block->slot + i);
        } else {
            motes_set_goal_state(block->pool, block->slot + i, MOTES_ARRIVED);
        }
    }
}

static void scatter_block(void *context, const motes_block *block) {
    const motes_transfer *t = context;
    float time_scale[MOTES_BATCH];
    const motes_walker_columns columns = columns_of(t, block, time_scale);
    uint64_t blocked[MOTES_BATCH_WORDS] = {0};
    t->ctx->kernels->take_choices(
        &columns, (const motes_walker_choice *)t->crowd->choices + t->first_row + block->row,
        blocked);
    MOTES_FOR_LANES(i, blocked[word]) {
        motes_settle(t, block->pool, block->slot + i, row_of(t, block, i), time_scale[i]);
    }
}

void motes_steer_walkers(const motes_context *ctx, motes_crowd crowd) {
    /* Each divides 24, so that the turns at looking repeat within that many steps. */
    static const uint8_t rounds[LONGEST_PERIOD + 1] = {1, 1, 2, 3, 4, 6, 6, 6, 8};
    float largest = 0, longest = 1e-6f, period = LONGEST_PERIOD;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->def.agent.type == MOTES_AGENT_WALKER) {
            largest = motes_max(emitter->max_radius, largest);
            longest = motes_max(emitter->stature.gait.top_speed * emitter->constants.dt, longest);
            period = motes_min(LOOKING * emitter->stature.radius /
                                   (emitter->stature.gait.speed * emitter->constants.dt),
                               period);
        }
    }
    memset(crowd.gatherings, 0, motes_gathering_count(crowd.count) * sizeof *crowd.gatherings);
    const motes_transfer briefing = {.ctx = ctx, .crowd = &crowd};
    const uint32_t steps = rounds[(size_t)period];
    motes_walkers walkers = {crowd,    largest + 2 * longest,          0,
                             steps,    (uint32_t)(ctx->steps % steps), motes_brief_walkers,
                             &briefing};
    const uint64_t sights =
        motes_transfer_agents(ctx, &walkers.crowd, MOTES_AGENT_WALKER, gather_block);
    motes_set_word(&walkers.usual_sight, 0, (uint32_t)(sights / crowd.count) << MOTES_SIGHT_SHIFT);
    motes_make_room(&briefing);
    motes_walkers_choose(&walkers, &ctx->runner);
    motes_transfer_agents(ctx, &crowd, MOTES_AGENT_WALKER, scatter_block);
}
