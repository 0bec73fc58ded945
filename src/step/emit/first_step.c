#include "step/emit/first_step.h"

#include "base/parallel.h"
#include "particles/turns.h"
#include "step/deaths.h"
#include "step/emit/agents.h"
#include "step/emit/birthplace.h"
#include "step/emit/placement.h"
#include "step/integrate.h"
#include "step/rules/blocks.h"
#include "step/solve/newborn.h"

static void put_agents(motes_spawn_batch *spawn, const motes_destination *dest) {
    const motes_agent_def *def = &spawn->def->agent;

    motes_put_range(spawn, dest, MOTES_C_PREFERRED_SPEED, MOTES_RANDOM_PREFERRED_SPEED,
                    &def->speed.min, &def->speed.max);

    for (uint32_t i = 0; i < spawn->count; i++) {
        motes_agent_start(def, spawn->emitter->route, dest->pool, dest->slot + i,
                          VEC3_AT(spawn->store.x, i), VEC3_AT(spawn->store.v, i));
    }
}

static void note_first_step(motes_spawning *s, const motes_destination *dest, motes_batch *batch,
                            motes_tile *tile) {
    motes_pool *pool = dest->pool;
    MOTES_FOR_LANES(i, (batch->non_finite[word] | batch->killed[word]) & ~batch->dead[word]) {
        if (!motes_bit(batch->non_finite, i)) {
            motes_note_kill(s->emitter, dest->slot + i, batch, i, s->drawn);
            continue;
        }
        motes_set_bit(pool->dead, dest->slot + i);
        motes_set_bit(pool->dead_before, dest->slot + i);
        tile->live--;
        s->non_finite++;
        if (motes_bit(batch->faulty, i)) {
            motes_shared_add(&s->emitter->rule_faults[MOTES_RULE_FORCE], 1);
        }
    }
    MOTES_FOR_LANES(i, batch->impacted[word]) {
        motes_set_bit(pool->impacted, dest->slot + i);
    }
}

/* What newborn particles have in their first step, beside the batch's store. */
typedef struct first_step {
    float dt[MOTES_BATCH], radius[MOTES_BATCH], stuck_to[MOTES_BATCH], beneath[MOTES_BATCH];
    uint64_t dead[MOTES_BATCH_WORDS]; /* by the fault of a `birth` rule */
    bool has_time_scales;             /* in the spawn batch */
} first_step;

static motes_ruled_slots ruled_slots(const motes_spawning *s, const motes_spawn_batch *spawn,
                                     const motes_destination *dest) {
    return (motes_ruled_slots){.plan = s->plan,
                               .emitter = s->emitter,
                               .constants = &s->emitter->constants,
                               .first = dest->slot,
                               .count = dest->count,
                               .step = spawn->step,
                               .is_last = s->drawn};
}

/* The rest of the first step passes at the scale that the rule has chosen. */
static void take_up_time_scales(motes_spawn_batch *spawn, const motes_destination *dest) {
    const motes_step_clock *clock = &spawn->emitter->emission.clock;
    const uint32_t end = (uint32_t)motes_clock_ticks(clock, spawn->step + 1);
    float *const *column = dest->pool->column;
    motes_fill(spawn->time_scales, 1, spawn->count);
    for (size_t i = 0, slot = dest->slot; i < spawn->count; i++, slot++) {
        const uint32_t age = end - motes_word_at(column[MOTES_C_BIRTH], slot),
                       expiry = motes_word_at(column[MOTES_C_EXPIRY], slot);
        spawn->time_scales[i] = column[MOTES_C_TIME_SCALE][slot];
        column[motes_last_scale_component(dest->pool)][slot] = spawn->time_scales[i];
        const uint32_t shift =
            age - (uint32_t)fmin((double)age * spawn->time_scales[i] + 0.5, MOTES_MAX_PASS_TICKS);
        motes_set_word(column[MOTES_C_BIRTH], slot, end - age + shift);
        if (expiry != MOTES_NEVER) {
            motes_set_word(column[MOTES_C_EXPIRY], slot,
                           expiry + shift + (expiry + shift == MOTES_NEVER));
        }
    }
}

/* The rule acts on the pool, so the particles go there and come back. */
static void follow_birth_rule(motes_spawning *s, motes_spawn_batch *spawn,
                              const motes_destination *dest, first_step *first) {
    const int components[7] = {MOTES_C_X,     MOTES_C_X + 1, MOTES_C_X + 2, MOTES_C_V,
                               MOTES_C_V + 1, MOTES_C_V + 2, MOTES_C_RADIUS};
    float *const held[7] = {spawn->store.x[0], spawn->store.x[1], spawn->store.x[2],
                            spawn->store.v[0], spawn->store.v[1], spawn->store.v[2],
                            first->radius};
    for (int k = 0; k < 7; k++) {
        motes_put_column(dest, components[k], held[k]);
    }
    motes_ruled_slots slots = ruled_slots(s, spawn, dest);
    slots.moments = s->immediate ? NULL : spawn->moment;
    const uint32_t removed = motes_rule_births(&slots);
    s->non_finite += removed;
    for (uint32_t i = 0; removed > 0 && i < spawn->count; i++) {
        first->dead[i / 64] |= (uint64_t)motes_bit(dest->pool->dead, dest->slot + i) << i % 64;
    }
    const motes_rules_record *rules = s->emitter->rules;
    for (int k = 0; k < 7; k++) {
        if (motes_rule_writes(rules, MOTES_RULE_BIRTH, components[k], 1)) {
            memcpy(held[k], dest->pool->column[components[k]] + dest->slot,
                   dest->count * sizeof(float));
        }
    }
    if (!s->immediate && motes_rule_writes(rules, MOTES_RULE_BIRTH, MOTES_C_TIME_SCALE, 1)) {
        take_up_time_scales(spawn, dest);
        first->has_time_scales = true;
    }
}

/* The stack has no room to copy a batch, and padding could reach into another thread's tile. So
 * such births come in whole groups, which are read from the pool, or else in less than one. */
static void take_up_pushes(const motes_destination *dest, motes_batch *batch,
                           float copies[4][MOTES_GROUP]) {
    for (int k = 0; k < 4; k++) {
        motes_lanes *lanes = k < 3 ? &batch->force[k] : &batch->mass;
        *lanes = motes_pool_lanes(dest->pool, k < 3 ? MOTES_C_FORCE + k : MOTES_C_MASS, dest->slot);
        if (lanes->varies && dest->count < MOTES_GROUP) {
            motes_fill(copies[k], 1, MOTES_GROUP);
            lanes->at = memcpy(copies[k], lanes->at, dest->count * sizeof(float));
        }
    }
}

static void take_first_step(motes_spawning *s, motes_spawn_batch *spawn,
                            const motes_destination *dest, motes_tile *tile, first_step *first) {
    static const float never_stepped = 0;
    const motes_step_constants *constants = &s->emitter->constants;
    const float dt = constants->dt;
    const size_t lanes = motes_padded(spawn->count);
    for (size_t i = 0; i < lanes; i++) {
        first->dt[i] = (1 - spawn->moment[i]) * dt;
    }
    float whole_dt[MOTES_BATCH];
    for (size_t i = 0; first->has_time_scales && i < lanes; i++) {
        whole_dt[i] = dt * spawn->time_scales[i];
        first->dt[i] *= spawn->time_scales[i];
    }
    motes_turns turns;
    memset(turns.lanes, 0, sizeof turns.lanes);
    motes_batch batch = {
        .count = spawn->count,
        .step = spawn->step,
        .state = motes_batch_state(&spawn->store),
        .dt = {first->dt, true},
        .last_dt = {&never_stepped, false},
        .radius = {first->radius, true},
        .stuck_to = dest->pool->column[MOTES_C_STUCK_TO] ? first->stuck_to : NULL,
        .beneath = dest->pool->column[MOTES_C_BENEATH] ? first->beneath : NULL,
        .instance = spawn->instances,
        .whole_dt = first->has_time_scales ? whole_dt : NULL,
        .first_slot = dest->slot,
        .birth_moments = spawn->moment,
        .newborn = true,
        .impacts =
            motes_records_impacts(s->emitter) ? motes_pool_impact(dest->pool, dest->slot) : NULL,
        .kills = s->drawn ? motes_kills_in(dest->pool, dest->slot) : (motes_kills){0},
        .turns = s->drawn && constants->collides ? &turns : NULL};
    memcpy(batch.dead, first->dead, sizeof batch.dead);
    float pushes[4][MOTES_GROUP];
    if (motes_has_pushes(s->emitter)) {
        take_up_pushes(dest, &batch, pushes);
    }
    motes_batch_step(&batch, s->plan, constants);
    motes_stop_newborn(s->plan, s->emitter, &batch);
    motes_keep_turns(dest->pool, &turns, dest->slot, NULL);
    note_first_step(s, dest, &batch, tile);
}

static void set_bits(uint64_t *mask, size_t first, uint32_t count) {
    for (size_t i = first, end = first + count; i < end; i = (i / 64 + 1) * 64) {
        mask[i / 64] |= motes_bits_below((uint32_t)(end - i), 0) << (i % 64);
    }
}

static void clear_bits(uint64_t *mask, size_t first, uint32_t count) {
    for (size_t i = first, end = first + count; i < end; i = (i / 64 + 1) * 64) {
        mask[i / 64] &= ~(motes_bits_below((uint32_t)(end - i), 0) << (i % 64));
    }
}

void motes_put_motion(motes_spawning *s, motes_spawn_batch *spawn, const motes_destination *dest,
                      motes_tile *tile) {
    const motes_parent_sample *parents = spawn->def->parent.id != 0 ? spawn->parent_samples : NULL;
    first_step first;
    memset(first.dead, 0, sizeof first.dead);
    first.has_time_scales = motes_has_own_time_scales(spawn);
    float *beneath = dest->pool->column[MOTES_C_BENEATH] ? first.beneath : NULL;
    motes_place_births(spawn);
    motes_spawn_batch_range(spawn, MOTES_RANDOM_RADIUS, &spawn->def->radius.min,
                            &spawn->def->radius.max, first.radius);
    if (beneath) {
        motes_beneath_at_birth(s->plan, spawn->step, parents, spawn->count, beneath);
    }
    if (parents && s->emitter->constants.collides) {
        motes_clear_birthplaces(spawn, s->immediate, first.radius, beneath);
    }
    if (spawn->def->agent.type != MOTES_AGENT_NONE) {
        put_agents(spawn, dest);
    }
    const motes_rules_record *rules = s->emitter->rules;
    if (motes_program_of(rules, MOTES_RULE_COLLISION)) { /* closing gaps leaves these behind */
        clear_bits(dest->pool->impacted, dest->slot, dest->count);
    }
    if (motes_program_of(rules, MOTES_RULE_BIRTH) && !s->skips_rule) {
        follow_birth_rule(s, spawn, dest, &first);
        if (parents && s->emitter->constants.collides &&
            (motes_rule_writes(rules, MOTES_RULE_BIRTH, MOTES_C_X, 3) ||
             motes_rule_writes(rules, MOTES_RULE_BIRTH, MOTES_C_RADIUS, 1))) {
            motes_clear_birthplaces(spawn, s->immediate, first.radius, beneath);
        }
    }
    if (dest->pool->column[MOTES_C_STUCK_TO]) {
        motes_fill(first.stuck_to, 0, spawn->count);
    }
    if (s->immediate) {
        motes_fill(first.dt, 0, spawn->count);
    } else {
        take_first_step(s, spawn, dest, tile, &first);
    }
    for (int axis = 0; axis < 3; axis++) {
        motes_put_column(dest, MOTES_C_X + axis, spawn->store.x[axis]);
        motes_put_column(dest, MOTES_C_V + axis, spawn->store.v[axis]);
        if (s->drawn) {
            motes_put_column(dest, MOTES_C_START + axis,
                             s->immediate ? spawn->store.x[axis] : spawn->store.start[axis]);
        }
    }
    motes_put_column(dest, MOTES_C_RADIUS, first.radius);
    motes_put_column(dest, MOTES_C_LAST_DT, first.dt);
    motes_put_column(dest, MOTES_C_STUCK_TO, first.stuck_to);
    motes_put_column(dest, MOTES_C_BENEATH, first.beneath);
    if (s->drawn) {
        set_bits(dest->pool->start_kept, dest->slot, spawn->count);
        tile->keeps_starts = true;
    }
    if (rules && rules->follows_steps && !s->immediate) {
        motes_ruled_slots slots = ruled_slots(s, spawn, dest);
        slots.dt = first.dt;
        s->non_finite += motes_rule_step(&slots);
    }
}
