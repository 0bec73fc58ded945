#include "step/agents/obstacles.h"

#include "particles/progress.h"
#include "step/agents/ground.h"
#include "step/agents/transfer.h"

void motes_find_walls(const void *context, motes_wall_query *queries, uint32_t count) {
    const motes_plan *plan = context;
    motes_box seen = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    uint32_t ignored_by_all = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        seen.min = vec3_min(vec3_sub(queries[i].position, vec3_all(queries[i].range)), seen.min);
        seen.max = vec3_max(vec3_add(queries[i].position, vec3_all(queries[i].range)), seen.max);
        ignored_by_all &= queries[i].ignored_traits;
    }
    for (uint32_t c = 0; c < plan->collider_count; c++) {
        const motes_collider_row *collider = &plan->colliders[c];
        const motes_obstacle obstacle = {&collider->placed.surface, &collider->placed.solid};
        /* One that kills is the way out, and agents have to walk into it. */
        if (collider->response == MOTES_RESPONSE_KILL || (collider->traits & ignored_by_all) ||
            !motes_boxes_meet(&seen, &obstacle.surface->bounds, 0)) {
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            if ((queries[i].layers & collider->layers) &&
                !(queries[i].ignored_traits & collider->traits)) {
                motes_find_near_walls(&queries[i], &obstacle, plan->kernels);
            }
        }
    }
}

static const motes_emitter_state *owner_of(const motes_context *ctx, const motes_walker *walker) {
    return motes_emitter_at(ctx, walker->owner >> MOTES_OWNER_SHIFT);
}

/* On the ground, a walker asks from the height at which it meets colliders. */
static void begin_query(motes_wall_query *query, const motes_walker *walker,
                        const motes_emitter_state *emitter, float dt) {
    const motes_stature *stature = &emitter->stature;
    motes_begin_wall_query(query, walker->position, walker->radius,
                           stature->gait.top_speed * walker->time_scale,
                           motes_max(stature->braking_time / walker->time_scale, dt));
    query->layers = emitter->def.layers;
    query->time_scale = walker->time_scale;
    query->level = stature->level;
    query->is_airborne = !(walker->owner & MOTES_FOOTING);
    query->position.y += query->is_airborne ? 0 : stature->lift;
    query->ignored_traits = walker->owner & MOTES_ON_SURFACE ? MOTES_IS_BAKED : 0;
}

/* A face is no wall where it is overhead, or where the ground in front of it is within a step. */
static void drop_steps(const motes_plan *plan, const motes_stature *stature,
                       motes_wall_query *query) {
    const motes_ground ground = {plan, stature, query->layers, NULL, plan->collider_count};
    const float head = query->position.y - stature->lift - query->radius + stature->gait.height;
    uint32_t kept = 0;
    for (uint32_t w = 0; w < query->count; w++) {
        const motes_near_wall *wall = &query->walls[w];
        const motes_vec3 point = vec3_along(query->position, wall->normal, -wall->distance);
        const motes_xz before =
            xz_along(xz_of(point), xz_unit(xz_of(wall->normal)), stature->radius / 2);
        const motes_foothold tread = motes_find_foothold(&ground, before, point.y + stature->radius,
                                                         point.y - stature->step_height);
        query->walls[kept] = *wall;
        kept += point.y < head && !tread.is_walkable;
    }
    query->count = kept;
}

static uint32_t put_edges(const motes_crowd *crowd, motes_walker_batch *batch, uint32_t lane) {
    const motes_walker *walker = &batch->rows[batch->self[lane]];
    const uint32_t count = walker->owner & MOTES_IN_CORNER ? 2 : 1;
    for (uint32_t e = 0; e < count; e++) {
        const motes_xz edge = e == 0 ? walker->edge : crowd->second_edges[batch->self[lane]];
        const float gap = xz_length(edge);
        motes_put_wall(&batch->walls, lane, e, xz_at_height(xz_scale(edge, 1 / gap), 0),
                       -0.9f * gap / batch->dt);
    }
    return count;
}

void motes_brief_walkers(const void *context, motes_walker_batch *batch) {
    const motes_transfer *t = context;
    const motes_context *ctx = t->ctx;
    motes_wall_query queries[MOTES_AGENT_BATCH];
    uint8_t lanes[MOTES_AGENT_BATCH], firsts[MOTES_AGENT_BATCH];
    uint32_t count = 0;
    batch->walls.count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const motes_walker *walker = &batch->rows[batch->self[i]];
        const motes_emitter_state *emitter = owner_of(ctx, walker);
        batch->gaits[i] = emitter->stature.gait;
        const uint32_t first =
            walker->owner & MOTES_BESIDE_EDGE ? put_edges(t->crowd, batch, i) : 0;
        if ((walker->owner & MOTES_ON_SURFACE ? emitter->constants.has_obstacles
                                              : emitter->constants.collides) &&
            walker->time_scale > 0) {
            lanes[count] = (uint8_t)i;
            firsts[count] = (uint8_t)first;
            begin_query(&queries[count++], walker, emitter, batch->dt);
        }
    }
    if (count == 0) {
        return;
    }
    const motes_plan plan = motes_plan_of(ctx);
    motes_find_walls(&plan, queries, count);
    for (uint32_t q = 0; q < count; q++) {
        if (!queries[q].is_airborne) {
            drop_steps(&plan, &owner_of(ctx, &batch->rows[batch->self[lanes[q]]])->stature,
                       &queries[q]);
        }
        motes_put_walls(&batch->walls, lanes[q], firsts[q], &queries[q], batch->dt);
    }
}
