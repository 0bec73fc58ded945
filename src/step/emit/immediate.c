#include "step/emit/immediate.h"

#include "step/emit/capacity.h"
#include "step/emit/flow.h"
#include "step/emit/schedule.h"
#include "step/emit/spawn.h"
#include "step/emit/sub_emitters.h"
#include "step/events/report.h"
#include "step/rules/blocks.h"

typedef struct immediate_births {
    motes_spawning spawning;
    uint32_t first_place;
    uint64_t *non_finite;
} immediate_births;

static void spawn_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    immediate_births births = *(const immediate_births *)context;
    const motes_pool *pool = &births.spawning.emitter->pool;
    uint32_t first_ordinal = births.first_place / pool->tile_slots;
    for (uint32_t ordinal = first_ordinal + (uint32_t)first; ordinal < first_ordinal + end;
         ordinal++) {
        uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        uint32_t place = ordinal * pool->tile_slots + pool->tiles[tile_index].used;
        motes_spawn(&births.spawning, tile_index, place - births.first_place);
    }
    if (births.spawning.non_finite > 0) {
        motes_shared_add(births.non_finite, births.spawning.non_finite);
    }
}

void motes_spawn_now(motes_context *ctx, motes_emitter_state *emitter, uint64_t count,
                     uint64_t room, bool skips_rule) {
    motes_birth_run run = {.group = 1, .count = count};
    motes_admit_births(ctx, emitter, &run, room);
    if (run.count == 0) {
        return;
    }
    motes_pool *pool = &emitter->pool;
    pool->has_recent_deaths = false; /* closing gaps may lose them, and must not show in a result */
    const motes_plan plan = motes_plan_of(ctx);
    immediate_births births = {{&plan, emitter, &run, NULL, true, true, skips_rule, 0},
                               motes_pool_open(pool, ctx->kernels, (uint32_t)run.count),
                               &ctx->non_finite};
    uint32_t tiles = pool->span - births.first_place / pool->tile_slots;
    motes_parallel_loop(&ctx->runner, tiles, 8 * run.count, spawn_tiles, &births);
    motes_pool_settle(pool);
    motes_take_up_radii(emitter);
    emitter->immediate_count =
        pool->live > emitter->immediate_count ? pool->live : emitter->immediate_count;
}

uint32_t motes_rule_newest(motes_context *ctx, motes_emitter_state *emitter, uint32_t count) {
    motes_pool *pool = &emitter->pool;
    const motes_plan plan = motes_plan_of(ctx);
    uint32_t removed = 0;
    for (uint32_t ordinal = pool->span, left = count;
         motes_program_of(emitter->rules, MOTES_RULE_BIRTH) && left > 0;) {
        const uint32_t tile_index = motes_pool_tile_index(pool, --ordinal),
                       used = pool->tiles[tile_index].used, taken = left < used ? left : used;
        removed += motes_rule_births(
            &(motes_ruled_slots){.plan = &plan,
                                 .emitter = emitter,
                                 .first = motes_pool_first_slot(pool, tile_index) + used - taken,
                                 .count = taken,
                                 .step = ctx->steps});
        left -= taken;
    }
    if (removed > 0) {
        ctx->non_finite += removed;
        motes_pool_settle(pool);
    }
    motes_take_up_radii(emitter);
    return count - removed;
}

/* The particles of age 0 are the last in the pool. */
static uint32_t count_newborn(const motes_context *ctx, const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    const uint32_t now = (uint32_t)motes_clock_ticks(&emitter->emission.clock, ctx->steps);
    uint32_t count = 0;
    for (uint32_t ordinal = pool->span; ordinal-- > 0;) {
        const size_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = tile_index * pool->tile_slots;
        for (size_t slot = base + pool->tiles[tile_index].used; slot-- > base;) {
            if (motes_pool_word(pool, MOTES_C_BIRTH, slot) != now) {
                return count;
            }
            count += !motes_bit(pool->dead, slot);
        }
    }
    return count;
}

void motes_give_first_births(motes_context *ctx, motes_emitter_state *emitter) {
    const motes_emitter_def *def = &emitter->def;
    emitter->first_id = ctx->born;
    if (emitter->parent && (def->triggers & MOTES_EVENT_BIRTH)) {
        motes_spawn_children_now(ctx, emitter, count_newborn(ctx, emitter->parent));
    } else if (def->parent.id == 0) {
        motes_spawn_now(ctx, emitter,
                        motes_thinned(emitter, def->count + motes_opening_bursts(def), 0),
                        motes_room(ctx, emitter, emitter->capacity), false);
    }
    if (ctx->prewarming == 0) {
        motes_events_report_opening(ctx, emitter, emitter->pool.live);
    }
}

void motes_empty_emitter(motes_context *ctx, motes_emitter_state *emitter, bool returns_ids) {
    const uint64_t ids = emitter->emission.birth_counter - emitter->refused;
    if (returns_ids) {
        ctx->born -= ids;
        ctx->born_elsewhere -= ids - emitter->born;
    }
    ctx->refused -= emitter->refused;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        ctx->non_finite -= emitter->rule_faults[block];
        emitter->rule_faults[block] = 0;
    }
    if (ctx->prewarming == 0) {
        motes_events_forget(ctx, emitter);
    }
    motes_pool_refill(&emitter->pool,
                      emitter->pool.components | (emitter->pool.impacts ? MOTES_WITH_IMPACTS : 0),
                      0);
    emitter->emission = (motes_emission){.throttle = emitter->emission.throttle};
    emitter->born = emitter->refused = emitter->ages_clamped_at = 0;
    emitter->last_dt = 0;
    emitter->last_ticks = 0;
    motes_emission_retime(emitter, &ctx->clock, ctx->step_rate, ctx->steps);
}

void motes_empty_family(motes_context *ctx, motes_emitter_state *root) {
    motes_emitter_state *member;
    uint64_t ids = 0;
    MOTES_FOR_FAMILY(member, ctx, root) {
        ids += member->emission.birth_counter - member->refused;
    }
    const bool returns_ids = ctx->born - root->first_id == ids;
    MOTES_FOR_FAMILY(member, ctx, root) {
        motes_empty_emitter(ctx, member, returns_ids);
    }
}

bool motes_keyframes_affect_births(const motes_emitter_state *emitter, const motes_track *track,
                                   double time) {
    const size_t offset = track->property->offset;
    const bool is_inherited =
        emitter->def.inherit_velocity != 0 && (offset == offsetof(motes_emitter_def, position) ||
                                               offset == offsetof(motes_emitter_def, rotation));
    return is_inherited || track->keys[0].time < time;
}

void motes_backdate_opening(motes_context *ctx, motes_emitter_state *root, motes_instant present) {
    motes_emitter_state *member;
    bool is_animated = false;
    MOTES_FOR_FAMILY(member, ctx, root) {
        /* With none refused, no more can be born than before, so their ids are enough. */
        if (present.step >= member->fresh_until || member->last_dt > 0 || member->refused > 0) {
            return;
        }
        for (const motes_track *track = member->object.tracks; track; track = track->next) {
            is_animated = is_animated || motes_keyframes_affect_births(member, track, present.time);
        }
    }
    const uint64_t born = ctx->born;
    MOTES_FOR_FAMILY(member, ctx, root) {
        if (is_animated && !member->idle && member->emission.birth_counter > 0) {
            motes_empty_emitter(ctx, member, true);
            ctx->born = member->first_id;
            motes_give_first_births(ctx, member);
        }
    }
    ctx->born = born;
}

void motes_open_descendants(motes_context *ctx, motes_emitter_state *emitter, uint32_t count) {
    if (!emitter->first_child) {
        return;
    }
    motes_emitter_state *root = motes_family_root(emitter), *member;
    emitter->newborn = count;
    MOTES_FOR_FAMILY(member, ctx, root) {
        if (member->parent && member != emitter) {
            member->newborn = motes_spawn_children_now(ctx, member, member->parent->newborn);
        }
    }
    MOTES_FOR_FAMILY(member, ctx, root) {
        member->newborn = 0;
    }
}
