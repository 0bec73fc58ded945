#include "step/pass.h"

#include "step/agents/steer.h"
#include "step/events/dispatch.h"
#include "step/retire.h"
#include "step/solve/solve.h"
#include "step/tiles.h"

static void run_round(motes_context *ctx, motes_pass *pass) {
    motes_profiler *profiler = &ctx->profiler;
    motes_plan_round(ctx, pass);
    motes_end_lap(profiler, MOTES_LAP_PLANNING);

    /* Agents choose first, since the solver replaces the velocities of its bodies. */
    if (pass->steers) {
        motes_steer(ctx);
    }
    motes_end_lap(profiler, MOTES_LAP_STEERING);

    if (pass->solves) {
        motes_solve_bodies(ctx, &pass->plan);
    }
    motes_end_lap(profiler, MOTES_LAP_SOLVER);

    /* Births, forces, integration, collisions and deaths, a tile at a time. */
    motes_step_tiles(ctx, pass);
    motes_end_lap(profiler, MOTES_LAP_PARTICLES);

    if (pass->has_events) {
        motes_dispatch_events(ctx, pass);
    }
    motes_end_lap(profiler, MOTES_LAP_EVENTS);

    motes_retire_round(ctx, pass);
    motes_end_lap(profiler, MOTES_LAP_UPKEEP);
}

typedef struct rounds {
    motes_context *ctx;
    motes_pass pass;
} rounds;

static void run_rounds(void *context, uint32_t unused) {
    rounds *r = context;
    (void)unused;
    do {
        run_round(r->ctx, &r->pass);
    } while (r->pass.taken < r->pass.length);
}

/* A guess, in the units of motes_parallel_loop. */
static uint64_t effort_of(const motes_context *ctx, uint32_t steps) {
    uint64_t effort = 0;
    for (uint32_t e = 0; ctx->runner.threads > 1 && e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        const bool interacts =
            emitter->solved || emitter->flows || emitter->def.agent.type != MOTES_AGENT_NONE;
        effort += (uint64_t)emitter->pool.live * (interacts                  ? 64 * steps
                                                  : emitter->constants.flies ? (2 + steps) / 3
                                                                             : 8 * steps);
    }
    return effort;
}

uint32_t motes_run_pass(motes_context *ctx, uint64_t steps) {
    rounds r = {ctx, {.length = steps < MOTES_MAX_FUSED ? (uint32_t)steps : MOTES_MAX_FUSED}};
    motes_end_lap(&ctx->profiler, MOTES_LAP_OUTSIDE);
    motes_parallel_stages(&ctx->runner, effort_of(ctx, r.pass.length), run_rounds, &r);
    motes_profiler_count_pass(&ctx->profiler, r.pass.length);
    return r.pass.length;
}
