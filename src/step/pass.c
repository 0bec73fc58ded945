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

uint32_t motes_run_pass(motes_context *ctx, uint64_t steps) {
    motes_pass pass = {.length = steps < MOTES_MAX_FUSED ? (uint32_t)steps : MOTES_MAX_FUSED};
    motes_end_lap(&ctx->profiler, MOTES_LAP_OUTSIDE);
    do {
        run_round(ctx, &pass);
    } while (pass.taken < pass.length);
    motes_profiler_count_pass(&ctx->profiler, pass.length);
    return pass.length;
}
