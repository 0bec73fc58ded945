#include "step/retire.h"

#include "step/effects/population.h"
#include "step/leading_tile.h"
#include "step/plan/keyframes.h"
#include "step/solve/linked.h"

static void clamp_age(float *birth, size_t slot, uint32_t now) {
    if (now - motes_word_at(birth, slot) > MOTES_MAX_AGE) {
        motes_set_word(birth, slot, now - MOTES_MAX_AGE);
    }
}

/* Ages stop at their limit. Every few hours, this keeps the oldest from wrapping round to 0. */
static void clamp_ages(motes_emitter_state *emitter, uint64_t step) {
    uint64_t now = motes_clock_ticks(&emitter->emission.clock, step);
    if (now - emitter->ages_clamped_at < MOTES_MAX_AGE / 2) {
        return;
    }
    emitter->ages_clamped_at = now;
    motes_pool *pool = &emitter->pool;
    clamp_age(pool->uniform, MOTES_C_BIRTH, (uint32_t)now);
    for (uint32_t ordinal = 0; pool->column[MOTES_C_BIRTH] && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal);
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
            clamp_age(pool->column[MOTES_C_BIRTH], tile_index * pool->tile_slots + i,
                      (uint32_t)now);
        }
    }
}

/* After the round has been counted. */
static void settle(motes_context *ctx, motes_emitter_state *emitter, const motes_pass *pass,
                   bool overflowed) {
    motes_pool *pool = &emitter->pool;
    const motes_step_clock *clock = &emitter->emission.clock;
    emitter->last_dt = emitter->constants.dt;
    motes_take_up_radii(emitter);
    if (emitter->lead != MOTES_LEAD_NONE) {
        motes_shorten_leads(emitter, pass->plan.step);
    }
    if (emitter->effect) {
        motes_count_instance_deaths(&ctx->instances, pool);
    }
    if (pool->column[MOTES_C_BIRTH] || pool->column[MOTES_C_EXPIRY]) {
        emitter->last_ticks = (uint32_t)(motes_clock_ticks(clock, ctx->steps) -
                                         motes_clock_ticks(clock, ctx->steps - 1));
    }
    /* A head tile whose particles have only just died may still be drawn, so it is freed a pass
     * later. */
    bool mortal = pool->column[MOTES_C_EXPIRY] || emitter->constants.sticks_or_kills ||
                  (emitter->rules && emitter->rules->kills);
    if (mortal || pool->has_recent_deaths || emitter->births.count > 0 || overflowed ||
        emitter->lead != MOTES_LEAD_NONE) {
        motes_pool_settle(pool);
    }
    pool->has_recent_deaths = mortal;
    if (pass->taken < pass->length) {
        emitter->tiles_ahead = motes_count_tiles_ahead(pool);
        return;
    }
    emitter->lead = MOTES_LEAD_NONE;
    emitter->tiles_ahead = 0;
    pool->event_list_used = 0;
    if (ctx->steps % MOTES_MAX_FUSED < pass->length || emitter->last_dt > 1) {
        clamp_ages(emitter, ctx->steps);
    }
}

void motes_retire_round(motes_context *ctx, motes_pass *pass) {
    const double since = motes_world_time(ctx);
    const bool overflowed = ctx->non_finite != pass->non_finite_before;
    ctx->steps += pass->steps;
    pass->taken += pass->steps;
    /* Backwards, to start with those that are still in the cache. */
    for (uint32_t e = motes_count_of(ctx, MOTES_EMITTERS); e-- > 0;) {
        if (!motes_emitter_at(ctx, e)->idle) {
            settle(ctx, motes_emitter_at(ctx, e), pass, overflowed);
        }
    }
    for (uint32_t e = 0; ctx->prewarming == 0 && e < motes_count_of(ctx, MOTES_EFFECTS); e++) {
        motes_retire_instances(&ctx->instances, motes_effect_at(ctx, e), ctx->steps);
    }
    motes_links_drop_dead(ctx);
    motes_animation_catch_up(ctx, since);
}
