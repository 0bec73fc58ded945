#include "step/span.h"

#include "base/parallel.h"
#include "particles/spin.h"
#include "particles/turns.h"
#include "step/collide/suspects.h"
#include "step/collide/turning.h"
#include "step/deaths.h"
#include "step/integrate.h"
#include "step/solve/liquid/exchange.h"
#include "step/solve/liquid/walls.h"
#include "step/solve/members.h"
#include "step/solve/scatter.h"

enum {
    FEWEST_SCREENED = 64 /* fewer are swept as quickly as they are screened */
};

static uint32_t ticks_at(const motes_span *span, uint32_t step) {
    return (uint32_t)motes_clock_ticks(&span->emitter->emission.clock, span->plan->step + step);
}

void motes_lose_particle(motes_span *span, size_t slot, uint32_t step, bool by_rule) {
    motes_pool *pool = &span->emitter->pool;
    uint32_t expiry = motes_pool_word(pool, MOTES_C_EXPIRY, slot);
    const bool was_alive = expiry == MOTES_NEVER || (int32_t)(expiry - ticks_at(span, step)) > 0;
    span->non_finite += was_alive;
    if (was_alive && by_rule) {
        motes_shared_add(&span->emitter->rule_faults[MOTES_RULE_FORCE], 1);
    }
    motes_set_bit(pool->dead, slot);
    motes_set_bit(pool->dead_before, slot);
    span->tile->live--;
}

/* A batch's lanes are the slots from `first` on, or those that `offsets` adds to it. */
static size_t slot_of(size_t first, const uint16_t *offsets, uint32_t lane) {
    return first + (offsets ? offsets[lane] : lane);
}

void motes_slow_spin(motes_span *span, size_t slot, float speed_out, float speed_in,
                     uint32_t step) {
    motes_pool *pool = &span->emitter->pool;
    motes_vec3 spin = VEC3_AT(pool->column + MOTES_C_SPIN, slot);
    if (speed_out < speed_in && vec3_largest(spin) > 0) {
        spin = vec3_scale(spin, speed_out / speed_in);
        /* Ageing by a particle's own time scale has not been applied for this step yet. */
        uint32_t now = ticks_at(span, pool->column[MOTES_C_TIME_SCALE] ? step : step + 1);
        motes_change_spin(pool, slot, now,
                          vec3_largest(spin) < MOTES_SNAP_SPEED ? vec3_all(0) : spin);
    }
}

/* Takes a batch through one step, and records its impacts, turns and deaths in the pool. */
static void step_batch(motes_span *span, motes_batch *batch, size_t first, const uint16_t *offsets,
                       uint32_t step) {
    motes_pool *pool = &span->emitter->pool;
    float speed_in[MOTES_BATCH];
    motes_turns turns;
    memset(turns.lanes, 0, sizeof turns.lanes);
    batch->step = span->plan->step + step;
    batch->impacts = motes_records_impacts(span->emitter) ? motes_pool_impact(pool, first) : NULL;
    batch->places = offsets;
    batch->kills = step + 1 == span->steps ? motes_kills_in(pool, first) : (motes_kills){0};
    batch->solved = motes_solver_has_moved(span->emitter);
    const bool can_turn = span->constants->collides || batch->solved;
    batch->turns = can_turn && motes_keeps_path(span, step + 1) ? &turns : NULL;
    batch->speed_in = pool->column[MOTES_C_SPIN] && !batch->solved ? speed_in : NULL;
    if (batch->solved && span->constants->has_rule_force) {
        motes_batch_check_forces(batch, span->plan, span->constants);
    }
    if (batch->solved) {
        (span->emitter->flows ? motes_scatter_liquid
                              : motes_scatter_bodies)(span->plan, span->emitter, batch, first);
    }
    motes_batch_step(batch, span->plan, span->constants);
    if (batch->solved && batch->impacts) {
        (span->emitter->flows ? motes_note_liquid_impacts : motes_note_collider_impacts)(
            span->plan, span->emitter, batch, first);
    }
    if (batch->solved && batch->turns) {
        motes_note_carried_bodies(batch, (float)motes_clock_dt(&span->plan->clock));
    }
    if (batch->turns) {
        motes_keep_turns(pool, &turns, first, offsets);
    }

    MOTES_FOR_LANES(i, batch->impacted[word]) {
        motes_impact *impact = motes_batch_impact(batch, i);
        if (batch->solved && vec3_largest(impact->rebound) == 0) {
            impact->rebound = VEC3_AT(batch->state.v, i); /* the solver took this impact */
        }
        motes_set_bit(pool->impacted, slot_of(first, offsets, i));
    }
    MOTES_FOR_LANES(i, batch->speed_in ? batch->hit[word] : 0) {
        motes_slow_spin(span, slot_of(first, offsets, i), vec3_length(VEC3_AT(batch->state.v, i)),
                        speed_in[i], step);
    }
    MOTES_FOR_LANES(i, (batch->non_finite[word] | batch->killed[word]) & ~batch->dead[word]) {
        motes_set_bit(batch->dead, i);
        if (motes_bit(batch->non_finite, i)) {
            motes_lose_particle(span, slot_of(first, offsets, i), step,
                                motes_bit(batch->faulty, i));
        } else {
            motes_note_kill(span->emitter, slot_of(first, offsets, i), batch, i,
                            step + 1 == span->steps);
        }
    }
    batch->impacts = NULL;
    batch->turns = NULL;
    batch->speed_in = NULL;
}

/* Keeps where the last step began, for the lanes whose path x - v * dt does not describe. */
static void keep_starts(motes_span *span, const motes_batch *batch, size_t first,
                        const uint16_t *offsets) {
    motes_pool *pool = &span->emitter->pool;
    /* Copies, which the stores below cannot be taken to alias. */
    const motes_state home = motes_pool_state(pool, 0), state = batch->state;
    uint64_t *const mask = pool->start_kept;
    for (uint32_t word = 0; word < motes_mask_words(batch->count); word++) {
        uint64_t start_kept =
            motes_keeps_every_start(span) ? motes_bits_below(batch->count, word) : batch->hit[word];
        span->tile->keeps_starts |= start_kept != 0;
        if (!offsets && start_kept == ~(uint64_t)0) {
            mask[first / 64 + word] = start_kept;
            for (size_t axis = 0, lane = (size_t)word * 64; axis < 3; axis++) {
                memcpy(home.start[axis] + first + lane, state.start[axis] + lane,
                       64 * sizeof(float));
            }
            continue;
        }
        while (start_kept) {
            uint32_t lane = word * 64 + motes_take_bit(&start_kept);
            size_t slot = slot_of(first, offsets, lane);
            motes_set_bit(mask, slot);
            VEC3_PUT(home.start, slot, VEC3_AT(state.start, lane));
        }
    }
}

static void age_by_own_time_scale(motes_span *span, motes_batch *batch, size_t first,
                                  uint32_t step) {
    motes_pool *pool = &span->emitter->pool;
    uint32_t now = ticks_at(span, step), ticks = ticks_at(span, step + 1) - now;
    motes_ageing ageing = {pool->column[MOTES_C_BIRTH] + first,
                           pool->column[MOTES_C_EXPIRY] + first,
                           pool->column[MOTES_C_AGE_CARRY] + first,
                           pool->column[MOTES_C_TIME_SCALE] + first,
                           now,
                           ticks};
    span->plan->kernels->age(&ageing, batch->count);
    if (pool->column[MOTES_C_LAST_SCALE]) {
        memcpy(pool->column[MOTES_C_LAST_SCALE] + first, pool->column[MOTES_C_TIME_SCALE] + first,
               batch->count * sizeof(float));
    }
    span->plan->kernels->expire(ageing.expiry, batch->count, now, ticks, pool->dead + first / 64);
    memcpy(batch->dead, pool->dead + first / 64, motes_mask_words(batch->count) * sizeof(uint64_t));
}

static void remember_dts(float *last_dt, const motes_batch *batch) {
    for (uint32_t i = 0; i < motes_padded(batch->count); i++) {
        float dt = motes_lane(batch->dt, i);
        last_dt[i] = dt > 0 ? dt : last_dt[i];
    }
}

/* Returns how many lanes hit something in the last of the steps. */
MOTES_OWN_FRAME static uint32_t step_in_place(motes_span *span, size_t first, uint32_t count,
                                              uint32_t from, uint32_t to,
                                              motes_suspects *suspects) {
    motes_pool *pool = &span->emitter->pool;
    const motes_step_constants *constants = span->constants;
    MOTES_ALIGNED float start[3][MOTES_BATCH], dt[MOTES_BATCH];
    motes_batch batch;
    motes_batch_in_pool(&batch, pool, constants, first, count, dt);
    for (int axis = 0; axis < 3; axis++) {
        batch.state.start[axis] = start[axis];
    }
    batch.suspects = suspects;
    batch.walkers = span->emitter->def.agent.type == MOTES_AGENT_WALKER ? span->emitter : NULL;
    batch.drops_starts = !batch.walkers && !motes_keeps_every_start(span);
    batch.next_offset = motes_offset_ahead(span, first);
    for (uint32_t i = 0; suspects && i < count; i += MOTES_GROUP) { /* while the forces act */
        motes_prefetch(batch.radius.at + (batch.radius.varies ? i : 0));
        motes_prefetch(batch.beneath ? batch.beneath + i : NULL);
    }
    bool own_time_scale = pool->column[MOTES_C_TIME_SCALE] != NULL;

    for (uint32_t step = from; step < to; step++) {
        if (own_time_scale) { /* a dead one's ticks drift, and no longer tell in which step it died
                               */
            memcpy(pool->dead_before + first / 64, batch.dead,
                   motes_mask_words(count) * sizeof(uint64_t));
        }
        step_batch(span, &batch, first, NULL, step);
        batch.next_offset = 0;
        if (own_time_scale) {
            age_by_own_time_scale(span, &batch, first, step);
        }
        if (constants->method->needs_last_dt && step == from) {
            remember_dts(pool->column[MOTES_C_LAST_DT] + first, &batch);
            batch.last_dt = batch.dt;
        }
    }
    if (motes_keeps_path(span, to)) {
        keep_starts(span, &batch, first, NULL);
    }
    uint32_t hits = 0;
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        hits += motes_count_bits(batch.hit[word]);
    }
    return hits;
}

static void collide_suspects(motes_span *span, motes_suspects *queue, size_t first, uint32_t step) {
    motes_pool *pool = &span->emitter->pool;
    const motes_state home = motes_pool_state(pool, first);
    step_batch(span, &queue->batch, first, queue->offsets, step);
    motes_return_suspects(queue, &home,
                          queue->batch.beneath ? pool->column[MOTES_C_BENEATH] + first : NULL);
    if (motes_keeps_path(span, step + 1)) {
        keep_starts(span, &queue->batch, first, queue->offsets);
    }
    queue->batch.count = 0;
}

/* Takes one step, in which the few lanes of each batch that may hit something meet the colliders
 * together. Returns how many they were. */
MOTES_OWN_FRAME static uint32_t step_screened(motes_span *span, size_t first, uint32_t count,
                                              uint32_t step) {
    motes_suspects queue;
    queue.batch.count = 0;
    uint32_t total = 0;
    for (uint32_t done = 0; done < count; done += MOTES_BATCH) {
        const uint32_t lanes = count - done < MOTES_BATCH ? count - done : MOTES_BATCH;
        queue.next_offset = done;
        const uint32_t hits = step_in_place(span, first + done, lanes, step, step + 1, &queue);
        total += hits > queue.latest ? hits : queue.latest;
        if (queue.batch.count > 0 && (done + lanes == count || motes_suspects_are_full(&queue))) {
            collide_suspects(span, &queue, first, step);
        }
    }
    return total;
}

/* The queue of suspects holds one dt for them all, and explicit Euler responds to a mere touch. */
static bool can_screen(const motes_span *span, uint32_t count) {
    const uint64_t own_dts =
        MOTES_COMPONENT_BIT(MOTES_C_TIME_SCALE) | MOTES_COMPONENT_BIT(MOTES_C_STUCK_TO);
    return span->constants->collides && count > FEWEST_SCREENED &&
           !span->emitter->pool.column[MOTES_C_WALKED] && !motes_solver_has_moved(span->emitter) &&
           !(span->emitter->pool.components & own_dts) && !(span->constants->method->lead > 0);
}

static void step_unless_excused(motes_span *span, size_t first, uint32_t count, uint32_t from,
                                uint32_t to) {
    motes_pool *pool = &span->emitter->pool;
    const motes_state home = motes_pool_state(pool, first);
    if (motes_keeps_path(span, to)) {
        for (int axis = 0; axis < 3; axis++) {
            memcpy(home.start[axis], home.x[axis], count * sizeof(float));
        }
        span->tile->keeps_starts = true;
    }
    for (uint32_t done = 0; done < count; done += MOTES_EXCUSED_BATCH) {
        const uint32_t lanes =
            count - done < MOTES_EXCUSED_BATCH ? count - done : MOTES_EXCUSED_BATCH;
        if (!motes_is_excused(span->plan, span->emitter, first + done, lanes)) {
            step_in_place(span, first + done, lanes, from, to, NULL);
        } else if (motes_keeps_path(span, to)) {
            pool->start_kept[(first + done) / 64] = motes_bits_below(lanes, 0);
        }
    }
}

void motes_step_by_stages(motes_span *span, size_t first, uint32_t count, uint32_t from,
                          uint32_t to) {
    if (span->emitter->solved && span->emitter->excuses_sleepers) {
        step_unless_excused(span, first, count, from, to);
        return;
    }
    const bool screens = can_screen(span, count);
    uint32_t hits = 0;
    for (uint32_t step = from; screens && step < to; step++) {
        hits = step_screened(span, first, count, step);
    }
    for (uint32_t done = 0; !screens && done < count; done += MOTES_BATCH) {
        uint32_t lanes = count - done < MOTES_BATCH ? count - done : MOTES_BATCH;
        hits += step_in_place(span, first + done, lanes, from, to, NULL);
    }
    span->tile->mostly_hits = hits > count / 4 && !(span->constants->bounces_on_ground &&
                                                    motes_tries_again(span, from, to));
}

/* Copies scattered particles into a dense batch, steps that by stages, and copies them back. */
MOTES_OWN_FRAME static void step_fallbacks(motes_span *span, size_t first, const uint16_t *offsets,
                                           uint32_t count, uint32_t from, uint32_t to) {
    motes_pool *pool = &span->emitter->pool;
    motes_lanes dt = {&span->constants->dt, false};
    motes_batch_store store;
    float radius[MOTES_BATCH];
    motes_batch batch = {.count = count,
                         .state = motes_batch_state(&store),
                         .dt = dt,
                         .last_dt = dt,
                         .radius = motes_pool_lanes(pool, MOTES_C_RADIUS, first)};
    const motes_state home = motes_pool_state(pool, first);
    const float *const turn = pool->column[MOTES_C_TURN] + first;
    for (size_t i = 0; i < count; i++) {
        const size_t at = offsets[i];
        VEC3_PUT(store.x, i, VEC3_AT(home.x, at));
        VEC3_PUT(store.v, i, VEC3_AT(home.v, at));
        if (motes_keeps_path(span, to)) {
            for (int axis = 0; axis < 3; axis++) {
                motes_prefetch(home.start[axis] + at);
            }
            motes_prefetch(turn + at);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        memset(store.x[axis] + count, 0, (motes_padded(count) - count) * sizeof(float));
        memset(store.v[axis] + count, 0, (motes_padded(count) - count) * sizeof(float));
    }
    if (batch.radius.varies) {
        for (uint32_t i = 0; i < motes_padded(count); i++) {
            radius[i] = batch.radius.at[offsets[i < count ? i : 0]];
        }
        batch.radius.at = radius;
    }
    float beneath[MOTES_BATCH], *home_beneath = pool->column[MOTES_C_BENEATH];
    batch.beneath = home_beneath ? beneath : NULL;
    for (uint32_t i = 0; home_beneath && i < count; i++) {
        motes_set_word(beneath, i, motes_word_at(home_beneath, first + offsets[i]));
    }

    for (uint32_t step = from; step < to; step++) {
        step_batch(span, &batch, first, offsets, step);
    }
    for (uint32_t i = 0; i < count; i++) {
        VEC3_PUT(home.x, offsets[i], VEC3_AT(store.x, i));
        VEC3_PUT(home.v, offsets[i], VEC3_AT(store.v, i));
    }
    for (uint32_t i = 0; home_beneath && i < count; i++) {
        motes_set_word(home_beneath, first + offsets[i], motes_word_at(beneath, i));
    }
    if (motes_keeps_path(span, to)) {
        keep_starts(span, &batch, first, offsets);
    }
}

uint32_t motes_step_lanes(motes_span *span, size_t first, uint32_t count, const uint64_t *lanes,
                          uint32_t from, uint32_t to) {
    uint16_t offsets[MOTES_BATCH + 64];
    uint32_t queued = 0, total = 0;
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        for (uint64_t bits = lanes[word]; bits;) {
            offsets[queued++] = (uint16_t)(word * 64 + motes_take_bit(&bits));
        }
        if (queued >= MOTES_BATCH) {
            step_fallbacks(span, first, offsets, MOTES_BATCH, from, to);
            total += MOTES_BATCH;
            queued -= MOTES_BATCH;
            memcpy(offsets, offsets + MOTES_BATCH, queued * sizeof *offsets);
        }
    }
    if (queued > 0) {
        step_fallbacks(span, first, offsets, queued, from, to);
    }
    return total + queued;
}
