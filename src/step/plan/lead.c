#include "step/plan/lead.h"

#include "step/emit/capacity.h"
#include "step/emit/schedule.h"
#include "step/events/step_events.h"
#include "step/plan/keyframes.h"
#include "step/solve/members.h"

enum {
    /* A pass cannot be cut short when a frame runs late, so it is made long only if the leading
     * particles are this many times the bodies and agents. */
    LEADING_PER_INTERACTING = 16,
    UNCACHED_TILES = 16,
    LEADING_PER_ROW = 16 /* to pay for a forecast of the tables */
};

static bool interacts(const motes_context *ctx, const motes_emitter_state *emitter) {
    return motes_wants_bodies(ctx->has_contacts, emitter) || motes_can_have_bodies(emitter) ||
           emitter->def.agent.type != MOTES_AGENT_NONE;
}

/* Trails read every particle of their parent at every step. */
static bool is_trailed(const motes_emitter_state *emitter) {
    const motes_emitter_state *child = emitter->first_child;
    while (child && !child->emission.scheduled && child->def.density == 0) {
        child = child->next_sibling;
    }
    return child || emitter->pool.column[MOTES_C_ODOMETER];
}

static bool awaits_births(const motes_emitter_state *emitter) {
    return emitter->parent || motes_feeds_instances(emitter);
}

/* A leading tile's deaths may be counted early, so they must not decide whether a birth fits. */
static bool fits_world(const motes_context *ctx, uint32_t steps) {
    if (ctx->capacity == UINT64_MAX) {
        return true;
    }
    uint64_t most = 0;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS) && most <= ctx->capacity; e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (!awaits_births(emitter)) {
            most += emitter->pool.live + motes_births_due(ctx, emitter, steps);
        } else if (emitter->def.capacity > 0) {
            most += emitter->def.capacity;
        } else {
            return false; /* nothing bounds its births */
        }
    }
    return most <= ctx->capacity;
}

static motes_lead lead_of(const motes_context *ctx, motes_emitter_state *emitter, uint32_t steps) {
    const bool is_late = awaits_births(emitter);
    if (emitter->pool.span <= (is_late ? 1 : 0) || emitter->constants.dt == 0 ||
        is_trailed(emitter) || motes_changes_pace(ctx, emitter)) {
        return MOTES_LEAD_NONE;
    }
    if (is_late) {
        return emitter->def.capacity == 0 ? MOTES_LEAD_BUT_TAIL : MOTES_LEAD_NONE;
    }
    const uint64_t births = motes_births_due(ctx, emitter, steps);
    if (births == 0) {
        return MOTES_LEAD_ALL;
    }
    if (emitter->pool.span == 1 || births > motes_spare_room(emitter)) {
        return MOTES_LEAD_NONE;
    }
    /* Tiles that are at different steps cannot be merged, so this is the last chance. */
    motes_pool_make_room(&emitter->pool, ctx->kernels, (uint32_t)births);
    return MOTES_LEAD_BUT_TAIL;
}

/* Sets the leads as if it did. */
static bool pays_to_lead(motes_context *ctx, uint32_t steps) {
    const uint32_t emitters = motes_count_of(ctx, MOTES_EMITTERS);
    uint64_t leading = 0, interacting = 0;
    for (uint32_t e = 0; e < emitters; e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        const bool is_held = interacts(ctx, emitter);
        emitter->lead = is_held ? MOTES_LEAD_NONE : lead_of(ctx, emitter, steps);
        interacting += is_held ? emitter->pool.live : 0;
        leading += emitter->lead != MOTES_LEAD_NONE ? emitter->pool.live : 0;
    }
    const uint64_t rows =
        ctx->animated ? ctx->tables.forces.count + ctx->tables.colliders.count : 0;
    return leading > interacting * LEADING_PER_INTERACTING + rows * LEADING_PER_ROW &&
           motes_tables_forecast(&ctx->tables, &ctx->clock, ctx->steps, steps, ctx->locked_axis);
}

uint32_t motes_choose_leads(motes_context *ctx, uint32_t steps) {
    steps = steps < MOTES_MAX_LEAD ? steps : MOTES_MAX_LEAD;
    if (steps > 1 && ctx->prewarming == 0 && fits_world(ctx, steps) && pays_to_lead(ctx, steps)) {
        return steps;
    }
    /* Even in one step, a large pool's events are best listed while its tiles are in the cache. */
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        const bool lists = emitter->pool.span >= UNCACHED_TILES &&
                           (emitter->event_mask & MOTES_LISTED_EVENTS) &&
                           !interacts(ctx, emitter) && !is_trailed(emitter);
        emitter->lead = lists ? MOTES_LEAD_BUT_TAIL : MOTES_LEAD_NONE;
    }
    return 1;
}
