#include "step/solve/solve.h"

#include "objects/contact_settings.h"
#include "solver/shelf.h"
#include "step/events/contact_events.h"
#include "step/solve/facets.h"
#include "step/solve/gather.h"
#include "step/solve/linked.h"
#include "step/solve/liquid/exchange.h"
#include "step/solve/materials.h"
#include "step/solve/members.h"
#include "step/solve/surface_motion.h"

static void gather(motes_context *ctx, const motes_plan *plan, motes_emitter_state *emitter) {
    motes_line_up_members(&ctx->runner, &emitter->pool);
    emitter->first_member = ctx->solver->member_count;
    ctx->solver->member_count += emitter->pool.live;
    motes_gather_bodies(ctx, plan, emitter);
}

/* Sets MOTES_C_LAST_BODY for a frozen emitter, whose tiles motes_scatter_bodies never sees. */
static void remember_frozen(const motes_solver *solver, const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    const uint32_t *body = solver->body_of + emitter->first_member;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal);
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++, body++) {
            if (*body != solver->no_body) {
                motes_set_word(pool->column[MOTES_C_LAST_BODY], tile_index * pool->tile_slots + i,
                               solver->first_row + *body + 1);
            }
        }
    }
}

static void choose_bodies(motes_context *ctx, const motes_plan *plan) {
    const bool kept = motes_keep_shelf(ctx->solver);
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (!emitter->solved) {
            emitter->constants.calm_steps = 0;
        } else if (!kept) {
            motes_recall_sleepers(ctx, plan, emitter);
        }
    }
}

static void choose_substeps(const motes_context *ctx, motes_solver *solver) {
    bool linked = false;
    float dt = solver->dt; /* on the fastest clock */
    solver->least_radius = INFINITY;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (motes_has_contacts(ctx->has_contacts, &emitter->def) && emitter->max_radius > 0 &&
            !motes_is_liquid(ctx->has_contacts, emitter)) {
            solver->least_radius = motes_min(solver->least_radius, emitter->max_radius);
        }
        linked |= emitter->linked;
        dt = emitter->solved ? motes_max(emitter->constants.dt, dt) : dt;
    }
    solver->mass_ratio = motes_mass_ratio(ctx);
    solver->substeps =
        solver->settings.substeps > 0
            ? solver->settings.substeps
            : motes_enough_substeps(dt, solver->least_radius, solver->mass_ratio, linked);
}

static bool any_time_scaled(const motes_context *ctx, float dt) {
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (motes_wants_bodies(ctx->has_contacts, emitter) &&
            (emitter->constants.dt != dt || emitter->pool.column[MOTES_C_TIME_SCALE])) {
            return true;
        }
    }
    return false;
}

typedef struct anchor_leg {
    float share;      /* of the anchors' remaining way */
    float time_scale; /* the part of that which is velocity */
} anchor_leg;

static anchor_leg next_anchor_leg(motes_context *ctx) {
    const double dt = motes_clock_dt(&ctx->clock);
    double left = ctx->anchors.arrival - motes_world_time(ctx);
    left = left > dt && !motes_same_time(left, dt) ? left : dt;
    const anchor_leg leg = {(float)(dt / left), (float)fmax(left / (left + ctx->anchors.dropped),
                                                            MOTES_LEAST_SPEED_SCALE)};
    ctx->anchors.dropped *= 1 - dt / left;
    return leg;
}

void motes_solve_bodies(motes_context *ctx, const motes_plan *plan) {
    motes_solver *solver = ctx->solver;

    solver->member_count = 0;
    solver->step = ctx->steps;
    solver->dt = (float)motes_clock_dt(&ctx->clock);
    solver->has_contacts = ctx->has_contacts;
    solver->settings = ctx->has_contacts ? ctx->contacts : motes_default_contacts;

    solver->time_scaled = any_time_scaled(ctx, solver->dt);
    solver->locked_axis = ctx->locked_axis;
    motes_describe_surfaces(plan, ctx->tables.surfaces);
    solver->surfaces = ctx->tables.surfaces;
    solver->surfaces_move = false;
    for (uint32_t place = 0; place < plan->collider_count; place++) {
        solver->surfaces_move |= solver->surfaces[place].moving;
    }
    uint32_t common = UINT32_MAX; /* in every group and every mask */
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        emitter->solved = motes_wants_bodies(ctx->has_contacts, emitter) &&
                          !motes_is_liquid(ctx->has_contacts, emitter) &&
                          motes_can_have_bodies(emitter) &&
                          emitter->pool.live <= solver->capacity - solver->member_count;
        if (emitter->solved) {
            gather(ctx, plan, emitter);
            common &= emitter->def.contact_group & emitter->def.contact_mask;
        }
    }
    solver->filtered = common == 0;
    solver->flows = motes_gather_liquid(ctx, plan);
    if (solver->flows) {
        solver->settings.sleep_speed = 0; /* a sleeper would not feel it */
    }
    choose_bodies(ctx, plan);
    motes_listen_for_impacts(ctx);
    choose_substeps(ctx, solver);
    motes_offer_grips(ctx);
    if (solver->flows) {
        motes_liquid_prepare(solver, &ctx->runner);
    }

    motes_link_step link_step;
    const anchor_leg leg = next_anchor_leg(ctx);
    solver->host_time_scale = leg.time_scale;
    motes_constraints links = motes_link_constraints(&link_step);
    motes_solver_step(solver, &ctx->runner,
                      motes_links_begin_step(ctx, &ctx->runner, leg.share, &link_step) ? &links
                                                                                       : NULL);
    motes_smooth_facets(ctx, plan);
    motes_name_impacts(ctx);
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->solved && emitter->constants.dt == 0) {
            remember_frozen(solver, emitter);
        }
    }
}
