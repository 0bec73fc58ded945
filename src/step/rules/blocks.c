#include "step/rules/blocks.h"

#include "step/deaths.h"
#include "step/rules/rebound.h"
#include "step/rules/results.h"

/* A batch of slots that begins at a word of the pool's masks, and those of them that are meant. */
typedef struct window {
    motes_rule_view view;
    motes_rule_results results;
    uint64_t meant[MOTES_BATCH_WORDS];
    float moments[MOTES_BATCH], dt[MOTES_BATCH];
} window;

/* Moves newborn particles' values to their lanes in the window. */
static const float *in_window(const motes_ruled_slots *slots, const window *w, const float *values,
                              float *moved) {
    motes_fill(moved, 0, w->view.count);
    MOTES_FOR_LANES(i, w->meant[word]) {
        moved[i] = values[w->view.slot + i - slots->first];
    }
    return moved;
}

static void open_window(window *w, const motes_ruled_slots *slots, size_t slot) {
    const size_t left = slots->first + slots->count - slot;
    const uint32_t count = left < MOTES_BATCH ? (uint32_t)left : MOTES_BATCH;
    w->view = (motes_rule_view){.plan = slots->plan,
                                .emitter = slots->emitter,
                                .slot = slot,
                                .count = count,
                                .step = slots->step};
    w->results = (motes_rule_results){.emitter = slots->emitter, .keeps_path = slots->keeps_path};
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        w->meant[word] = word < motes_mask_words(count) ? motes_bits_below(count, word) : 0;
    }
    w->meant[0] &= slot < slots->first ? ~(uint64_t)0 << slots->first % 64 : ~(uint64_t)0;
}

uint32_t motes_rule_births(const motes_ruled_slots *slots) {
    static const float zero = 0;
    uint32_t removed = 0;
    for (size_t slot = slots->first / 64 * 64; slot < slots->first + slots->count;
         slot += MOTES_BATCH) {
        window w;
        open_window(&w, slots, slot);
        w.view.block = MOTES_RULE_BIRTH;
        w.view.age = (motes_lanes){&zero, false};
        w.view.moments = slots->moments ? in_window(slots, &w, slots->moments, w.moments) : NULL;
        memcpy(w.results.lanes, w.meant, sizeof w.meant);
        motes_apply_rule(&w.view, &w.results);
        removed += motes_remove_faulty(&w.view, &w.results);
    }
    return removed;
}

/* A rule's kill is recorded as a collider's is. One at an impact happens there and then. */
static void note_kill(const motes_ruled_slots *slots, size_t slot, bool at_impact) {
    motes_pool *pool = &slots->emitter->pool;
    motes_mark_killed(pool, slot, slots->is_last);
    if (!slots->is_last) {
        return;
    }
    pool->turned[slot / 64] &= ~((uint64_t)1 << slot % 64);
    pool->column[MOTES_C_KILL_MOMENT][slot] = 1;
    if (!pool->impacts) {
        return;
    }
    motes_impact *impact = motes_pool_impact(pool, slot);
    impact->carried = VEC3_AT(pool->column + MOTES_C_X, slot);
    impact->last_rebound = VEC3_AT(pool->column + MOTES_C_V, slot);
    if (at_impact) {
        pool->column[MOTES_C_KILL_MOMENT][slot] =
            motes_min(motes_max(1 - impact->share_left, 0), 1);
        VEC3_PUT(pool->column + MOTES_C_X, slot, impact->position);
        VEC3_PUT(pool->column + MOTES_C_V, slot, impact->velocity);
    }
}

static uint32_t remove_dead(const motes_ruled_slots *slots, window *w) {
    MOTES_FOR_LANES(i, w->results.killed[word] & ~w->results.faulty[word]) {
        note_kill(slots, w->view.slot + i, w->view.block == MOTES_RULE_COLLISION);
    }
    return motes_remove_faulty(&w->view, &w->results);
}

/* Leaves a particle that can take the rest of its step again at the impact, and returns whether it
 * has. Any other gets the change at the step's end. */
static bool redirect(const motes_ruled_slots *slots, size_t slot, motes_vec3 position,
                     motes_vec3 velocity, motes_vec3 turn) {
    const motes_pool *pool = &slots->emitter->pool;
    const motes_state state = motes_pool_state(pool, 0);
    const motes_vec3 jump = vec3_sub(position, motes_pool_impact(pool, slot)->position);
    const bool resumes = motes_can_resume(slots, slot);
    if (resumes || vec3_largest(jump) > 0) {
        VEC3_PUT(state.x, slot, position);
        VEC3_PUT(state.start, slot, vec3_add(VEC3_AT(state.start, slot), jump));
    }
    VEC3_PUT(state.v, slot, resumes ? velocity : vec3_add(VEC3_AT(state.v, slot), turn));
    return resumes;
}

/* The rule is also for those that a collider has just killed, whose children may inherit from it.
 */
MOTES_OWN_FRAME static void run_at_impacts(const motes_ruled_slots *slots, window *w,
                                           uint64_t *resumed) {
    const size_t slot = w->view.slot;
    float points[3][MOTES_BATCH], normals[3][MOTES_BATCH], incoming[3][MOTES_BATCH];
    float outgoing[3][MOTES_BATCH], before[3][MOTES_BATCH];
    motes_rule_view view = w->view;
    motes_state at_impact = {0};
    for (int axis = 0; axis < 3; axis++) {
        const size_t bytes = motes_padded(view.count) * sizeof(float);
        view.position[axis] = at_impact.x[axis] = memset(points[axis], 0, bytes);
        view.velocity[axis] = at_impact.v[axis] = memset(outgoing[axis], 0, bytes);
        view.normal[axis] = memset(normals[axis], 0, bytes);
        view.impact_velocity[axis] = memset(incoming[axis], 0, bytes);
    }
    MOTES_FOR_LANES(i, w->results.lanes[word]) {
        const motes_impact *impact = motes_pool_impact(&slots->emitter->pool, slot + i);
        const motes_rebound rebound = motes_rebound_of(slots, slot + i);
        VEC3_PUT(points, i, impact->position);
        VEC3_PUT(normals, i, impact->normal);
        VEC3_PUT(incoming, i, rebound.incoming);
        VEC3_PUT(outgoing, i, rebound.outgoing);
        VEC3_PUT(before, i, rebound.outgoing);
    }
    motes_rule_results *results = &w->results;
    results->at_impact = &at_impact;
    motes_apply_rule(&view, results);
    results->at_impact = NULL;
    MOTES_FOR_LANES(i, (results->turned[word] | results->moved[word]) &
                           ~(results->faulty[word] | results->killed[word])) {
        const motes_vec3 velocity = VEC3_AT(outgoing, i);
        resumed[word] |= (uint64_t)redirect(slots, slot + i, VEC3_AT(points, i), velocity,
                                            vec3_sub(velocity, VEC3_AT(before, i)))
                         << i % 64;
    }
}

static uint32_t rule_impacts(const motes_ruled_slots *slots, window *w) {
    const uint64_t *impacted = slots->emitter->pool.impacted + w->view.slot / 64;
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        w->results.lanes[word] = w->meant[word] ? w->meant[word] & impacted[word] : 0;
    }
    if (!motes_any_lane(w->results.lanes)) {
        return 0;
    }
    uint64_t resumed[MOTES_BATCH_WORDS] = {0};
    w->view.block = MOTES_RULE_COLLISION;
    run_at_impacts(slots, w, resumed);
    motes_resume(slots, w->view.slot, resumed);
    return remove_dead(slots, w);
}

/* A pass marks those whose life has ended only as it finishes, and no rule may see them. */
static void leave_out_expired(const motes_ruled_slots *slots, window *w, uint64_t now) {
    const motes_pool *pool = &slots->emitter->pool;
    const float *expiry = pool->column[MOTES_C_EXPIRY];
    if (!expiry || (now < pool->tiles[w->view.slot / pool->tile_slots].next_expiry &&
                    !pool->column[MOTES_C_TIME_SCALE])) {
        return;
    }
    uint64_t expired[MOTES_BATCH_WORDS] = {0};
    slots->plan->kernels->expire(expiry + w->view.slot, w->view.count,
                                 (uint32_t)now - MOTES_MAX_PASS_TICKS, MOTES_MAX_PASS_TICKS,
                                 expired);
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        w->meant[word] &= ~expired[word];
    }
}

static uint32_t rule_living(const motes_ruled_slots *slots, window *w, motes_rule_memo *memo) {
    const motes_pool *pool = &slots->emitter->pool;
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        w->results.lanes[word] =
            w->meant[word] ? w->meant[word] & ~pool->dead[w->view.slot / 64 + word] : 0;
    }
    if (!motes_any_lane(w->results.lanes)) {
        return 0;
    }
    const float *scale = pool->column[MOTES_C_TIME_SCALE];
    MOTES_FOR_LANES(i, scale ? w->results.lanes[word] : 0) {
        w->results.frozen[word] |= (uint64_t)(scale[w->view.slot + i] == 0) << i % 64;
    }
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        w->results.lanes[word] &= ~w->results.frozen[word];
    }
    w->view.memo = memo;
    w->view.block = MOTES_RULE_STEP;
    motes_apply_rule(&w->view, &w->results);
    return remove_dead(slots, w);
}

uint32_t motes_rule_step(const motes_ruled_slots *slots) {
    const motes_rules_record *rules = slots->emitter->rules;
    const uint64_t now = motes_clock_ticks(&slots->emitter->emission.clock, slots->step + 1);
    motes_rule_memo memo;
    memo.known = 0;
    uint32_t removed = 0;
    for (size_t slot = slots->first / 64 * 64; slot < slots->first + slots->count;
         slot += MOTES_BATCH) {
        window w;
        open_window(&w, slots, slot);
        w.view.step++;
        w.results.now = (uint32_t)now;
        if (slots->dt) {
            w.view.dt = (motes_lanes){in_window(slots, &w, slots->dt, w.dt), true};
        }
        leave_out_expired(slots, &w, now);
        removed += motes_program_of(rules, MOTES_RULE_COLLISION) ? rule_impacts(slots, &w) : 0;
        removed += motes_program_of(rules, MOTES_RULE_STEP) ? rule_living(slots, &w, &memo) : 0;
    }
    return removed;
}

void motes_forget_impacts(motes_emitter_state *emitter, size_t first, uint32_t count) {
    if (emitter->pool.impacts) {
        memset(emitter->pool.impacted + first / 64, 0, motes_mask_words(count) * sizeof(uint64_t));
    }
}
