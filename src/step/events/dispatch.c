#include "step/events/dispatch.h"

#include "step/effects/instance_births.h"
#include "step/emit/sub_emitters.h"
#include "step/emit/trails.h"
#include "step/events/report.h"

static bool counts_travel(const motes_effect_record *effect) {
    const motes_emitter_state *emitter = effect->first_emitter;
    while (emitter && !motes_feeds_instances(emitter)) {
        emitter = emitter->next_in_effect;
    }
    return emitter != NULL;
}

void motes_dispatch_events(motes_context *ctx, motes_pass *pass) {
    bool travels = false;
    /* A parent comes before its children, so its events are all known by the time they read
     * them. */
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->parent && emitter->parent->event_mask && !emitter->idle) {
            motes_spawn_children(ctx, emitter, &pass->world_room);
        }
        if (motes_feeds_instances(emitter)) {
            motes_spawn_for_instances(ctx, emitter, &pass->world_room);
        }
        if (emitter->def.events && ctx->prewarming == 0) {
            motes_events_report(ctx, &pass->plan, emitter);
        }
        travels = travels || (emitter->event_mask && emitter->pool.column[MOTES_C_ODOMETER]);
    }
    for (uint32_t e = 0; ctx->prewarming == 0 && e < motes_count_of(ctx, MOTES_EFFECTS); e++) {
        if (counts_travel(motes_effect_at(ctx, e))) {
            motes_count_instance_travel(ctx, motes_effect_at(ctx, e), pass->plan.step);
        }
    }
    for (uint32_t e = 0; travels && e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        if (motes_emitter_at(ctx, e)->event_mask) {
            motes_count_travel(&pass->plan, motes_emitter_at(ctx, e));
        }
    }
}
