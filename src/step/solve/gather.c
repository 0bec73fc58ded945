#include "step/solve/gather.h"

#include "base/mix.h"
#include "particles/progress.h"
#include "solver/shelf.h"
#include "step/integrate.h"
#include "step/solve/collider_contacts.h"
#include "step/solve/members.h"

enum {
    EFFORT_EACH = 16
};

#define LEAST_SCATTER 0.01f /* radii */

typedef struct gather_job {
    const motes_plan *plan;
    motes_solver *solver;
    const motes_emitter_state *emitter;
    uint32_t shelved_rows;
    bool recalls; /* it takes only the batches that were excused */
} gather_job;

/* A batch of particles that is being copied into the solver. */
typedef struct gather_batch_state {
    const motes_plan *plan;
    const motes_emitter_state *emitter;
    motes_solver *solver;
    size_t slot;
    uint32_t member;
    motes_batch batch;
    motes_state home;
    float dt[MOTES_BATCH], time_scale[MOTES_BATCH], radius[MOTES_BATCH], reach[MOTES_BATCH];
    float kicked[3][MOTES_BATCH], end[3][MOTES_BATCH];
} gather_batch_state;

/* Finds where each particle would end the step if nothing were in its way, and its reach. */
static void predict(gather_batch_state *in) {
    const uint32_t count = motes_padded(in->batch.count);
    const float dt = in->solver->dt, lookahead = in->solver->settings.lookahead;
    motes_spread(in->batch.dt, count, in->time_scale);
    motes_spread(in->batch.radius, count, in->radius);
    for (uint32_t i = 0; i < count; i++) {
        float way = vec3_length(VEC3_AT(in->kicked, i)) * in->time_scale[i];
        float margin =
            motes_max(motes_min(way, lookahead * in->radius[i]), MOTES_SKIN * in->radius[i]);
        in->reach[i] = fabsf(in->radius[i] + margin);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *x = in->home.x[axis];
        for (uint32_t i = 0; i < count; i++) {
            in->end[axis][i] = x[i] + in->kicked[axis][i] * in->time_scale[i];
        }
    }
    if (!in->solver->time_scaled) {
        motes_fill(in->time_scale, 1, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        in->time_scale[i] = motes_max(in->time_scale[i] / dt,
                                      in->time_scale[i] > 0 ? MOTES_LEAST_BODY_TIME_SCALE : 0);
        /* In slow motion, a displacement may take one much farther than its own velocity does. */
        bool slowed = (in->time_scale[i] > 0) & (in->time_scale[i] < 1);
        in->reach[i] = motes_max(in->radius[i] * (slowed ? 1 + lookahead : 0), in->reach[i]);
    }
}

static void describe(gather_batch_state *in) {
    const motes_emitter_def *def = &in->emitter->def;
    float *const *column = in->emitter->pool.column;
    motes_entering batch = {.radius = in->radius,
                            .time_scale = in->time_scale,
                            .last_body = column[MOTES_C_LAST_BODY] + in->slot,
                            .stuck_to = in->batch.stuck_to,
                            .mass = in->batch.mass,
                            .group = def->contact_group,
                            .mask = def->contact_mask,
                            .locked_axis = in->plan->locked_axis,
                            .rolls = motes_has_contacts(in->solver->has_contacts, def),
                            .linked = in->emitter->linked};
    for (int axis = 0; axis < 3; axis++) {
        batch.velocity[axis] = in->home.v[axis];
        batch.kicked[axis] = in->kicked[axis];
        batch.spin[axis] = column[MOTES_C_SPIN + axis] + in->slot;
    }
    in->plan->kernels->describe_members(&batch, in->batch.count, in->solver->members + in->member);
}

static bool is_poured_from_a_point(const gather_batch_state *in) {
    const motes_emitter_def *def = &in->emitter->def;
    return def->shape == MOTES_SHAPE_POINT && (def->rate > 0 || def->bursts[0].interval > 0) &&
           motes_has_contacts(in->solver->has_contacts, def) && !in->emitter->linked;
}

/* Perfect balls that fall along one line would stack for ever. So each is moved a little across its
 * fall, and a rough one by as much as its corners would turn it. */
static void scatter_newcomers(gather_batch_state *in) {
    float *const *column = in->emitter->pool.column;
    const float share =
        LEAST_SCATTER + 2 * motes_min(in->emitter->def.material.rolling_resistance, 0.25f);
    for (uint32_t i = 0; i < in->batch.count; i++) {
        if (motes_word_at(column[MOTES_C_LAST_BODY], in->slot + i) != 0) {
            continue;
        }
        const motes_vec3 kick = vec3_sub(VEC3_AT(in->kicked, i), VEC3_AT(in->home.v, i));
        const uint64_t bits = motes_mix64(motes_word_at(column[MOTES_C_ID], in->slot + i));
        const motes_vec3 any =
            vec3((float)(int16_t)bits, (float)(int16_t)(bits >> 16), (float)(int16_t)(bits >> 32));
        if (vec3_largest(kick) > 0 &&
            !(in->batch.stuck_to && motes_word_at(in->batch.stuck_to, i))) {
            const motes_vec3 across =
                vec3_without(vec3_cross(vec3_unit(kick), any), in->plan->locked_axis);
            VEC3_PUT(in->home.x, i,
                     vec3_along(VEC3_AT(in->home.x, i), across,
                                share * motes_lane(in->batch.radius, i) / 32768));
        }
    }
}

static void gather_batch(gather_batch_state *in, uint32_t count) {
    const motes_step_constants *constants = &in->emitter->constants;
    motes_batch *batch = &in->batch;
    motes_batch_in_pool(batch, &in->emitter->pool, constants, in->slot, count, in->dt);
    in->member = motes_member_in(in->emitter, in->slot);
    in->home = batch->state;
    batch->step = in->plan->step;
    batch->last_dt = batch->dt;
    for (int axis = 0; axis < 3; axis++) {
        batch->state.v[axis] =
            memcpy(in->kicked[axis], in->home.v[axis], motes_padded(count) * sizeof(float));
    }
    motes_batch_kick(batch, in->plan, constants);
    if (is_poured_from_a_point(in)) {
        scatter_newcomers(in);
    }
    for (int axis = 0; axis < 3; axis++) {
        memcpy(in->solver->position[axis] + in->member, in->home.x[axis], count * sizeof(float));
    }
    predict(in);
    describe(in);
    memcpy(in->solver->reach + in->member, in->reach, count * sizeof(float));
    if (in->solver->time_scaled) {
        memcpy(in->solver->time_scales + in->member, in->time_scale, count * sizeof(float));
    }
    for (uint32_t i = 0; in->emitter->pool.column[MOTES_C_FOOT] && i < count; i++) {
        if (motes_progress(&in->emitter->pool, in->slot + i) & MOTES_FOOTING) {
            motes_set_bit(batch->dead, i); /* a walker on the ground meets the colliders later */
        }
    }
    if (constants->collides) {
        motes_find_collider_contacts(&(motes_approach){in->plan,
                                                       in->emitter,
                                                       in->solver,
                                                       batch,
                                                       in->member,
                                                       in->radius,
                                                       in->reach,
                                                       in->time_scale,
                                                       in->home.v,
                                                       {in->end[0], in->end[1], in->end[2]},
                                                       motes_store_plane});
    }
}

/* After a calm step, any particle whose row is on the shelf is one of its sleepers. */
static bool is_shelved(const float *last_body, uint32_t count, uint32_t rows) {
    uint32_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        outside |= motes_word_at(last_body, i) - 1 >= rows;
    }
    return !outside;
}

static void gather_tiles(void *context, uint64_t ordinal, uint64_t end, uint32_t task) {
    const gather_job *g = context;
    const motes_pool *pool = &g->emitter->pool;
    const float *last_body = pool->column[MOTES_C_LAST_BODY];
    const bool excuses = g->emitter->excuses_sleepers;
    gather_batch_state in;
    in.plan = g->plan;
    in.emitter = g->emitter;
    in.solver = g->solver;
    (void)task;
    for (; ordinal < end; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, (uint32_t)ordinal);
        uint32_t used = pool->tiles[tile_index].used;
        const uint32_t most = excuses ? MOTES_EXCUSED_BATCH : MOTES_BATCH;
        in.slot = tile_index * pool->tile_slots;
        if (excuses && !g->recalls && is_shelved(last_body + in.slot, used, g->shelved_rows)) {
            motes_excuse_members(g->solver, motes_member_in(g->emitter, in.slot), used);
            continue;
        }
        for (uint32_t done = 0; done < used; done += most, in.slot += most) {
            const uint32_t count = used - done < most ? used - done : most;
            const bool excused = excuses && is_shelved(last_body + in.slot, count, g->shelved_rows);
            if (excused == g->recalls) {
                gather_batch(&in, count);
                motes_call_roll(g->solver, in.member, count);
            } else if (excused) {
                motes_excuse_members(g->solver, motes_member_in(g->emitter, in.slot), count);
            }
        }
    }
}

/* Whether its particles meet the same forces and colliders in every step, and nothing else. */
static bool is_left_alone(const motes_emitter_state *emitter) {
    const motes_step_constants *constants = &emitter->constants;
    return !constants->has_fields && !constants->has_drags && !constants->colliders_change &&
           !constants->has_rule_force && !(emitter->rules && emitter->rules->follows_steps) &&
           !emitter->linked && emitter->def.agent.type == MOTES_AGENT_NONE &&
           !emitter->pool.column[MOTES_C_TIME_SCALE] && !emitter->pool.column[MOTES_C_FORCE];
}

void motes_gather_bodies(const motes_context *ctx, const motes_plan *plan,
                         motes_emitter_state *emitter) {
    const motes_shelf *shelf = &ctx->solver->shelf;
    uint32_t *const calm_steps = &emitter->constants.calm_steps;
    /* The first step after a change may move a sleeper, and the second shows that it has not. */
    *calm_steps = shelf->surveyed && is_left_alone(emitter) ? *calm_steps : 0;
    emitter->excuses_sleepers = *calm_steps == 2;
    *calm_steps += *calm_steps < 2;
    motes_parallel_loop(&ctx->runner, emitter->pool.span,
                        emitter->excuses_sleepers ? emitter->pool.live / 4
                                                  : (uint64_t)emitter->pool.live * EFFORT_EACH,
                        gather_tiles,
                        &(gather_job){plan, ctx->solver, emitter, shelf->cache.count, false});
}

void motes_recall_sleepers(const motes_context *ctx, const motes_plan *plan,
                           motes_emitter_state *emitter) {
    if (emitter->excuses_sleepers) {
        motes_parallel_loop(
            &ctx->runner, emitter->pool.span, (uint64_t)emitter->pool.live * EFFORT_EACH,
            gather_tiles,
            &(gather_job){plan, ctx->solver, emitter, ctx->solver->old_caches[0].count, true});
    }
    emitter->excuses_sleepers = false;
}
