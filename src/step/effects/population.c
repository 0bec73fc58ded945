#include "step/effects/population.h"

#include "particles/search.h"
#include "step/effects/instance_flow.h"

enum {
    STRETCH = 64 /* slots that are searched at once for an instance's particles */
};

static void take_off_count(motes_instances *instances, float *column, size_t slot) {
    const uint32_t word = motes_word_at(column, slot);
    instances->at[word].particles--;
    motes_set_word(column, slot, word | MOTES_UNCOUNTED);
}

void motes_count_instance_deaths(motes_instances *instances, motes_pool *pool) {
    float *column = pool->column[MOTES_C_INSTANCE];
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const motes_tile *tile = &pool->tiles[tile_index];
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t first = base;
             tile->lead == 0 && tile->live < tile->used && first < base + tile->used; first += 64) {
            /* Most were counted in earlier steps. Sifting those out first needs no branch. */
            uint64_t uncounted = 0;
            for (uint64_t dead = pool->dead[first / 64]; dead;) {
                const uint32_t lane = motes_take_bit(&dead);
                uncounted |= (uint64_t)(motes_word_at(column, first + lane) < MOTES_UNCOUNTED)
                             << lane;
            }
            while (uncounted) {
                take_off_count(instances, column, first + motes_take_bit(&uncounted));
            }
        }
    }
}

/* With no early exit, so that compilers take a vector at a time. */
static bool holds(const float *words, size_t count, uint32_t wanted) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += motes_word_at(words, i) == wanted;
    }
    return found != 0;
}

/* From the slot at `offset` on. Returns whether later tiles may have more. */
static bool remove_from_tile(motes_instances *instances, motes_pool *pool, uint32_t tile_index,
                             uint32_t offset, const motes_instance_state *instance) {
    float *column = pool->column[MOTES_C_INSTANCE];
    motes_tile *tile = &pool->tiles[tile_index];
    const uint32_t wanted = motes_instance_slot(instance);
    const size_t base = motes_pool_first_slot(pool, tile_index), end = base + tile->used;
    for (size_t first = base + offset; first < end && instance->particles > 0; first += STRETCH) {
        if (instance->end_id != 0 && motes_pool_id(pool, first) >= instance->end_id) {
            return false;
        }
        const size_t last = first + STRETCH < end ? first + STRETCH : end;
        if (!holds(column + first, last - first, wanted)) {
            continue;
        }
        for (size_t slot = first; slot < last && instance->particles > 0; slot++) {
            if (motes_word_at(column, slot) == wanted) {
                take_off_count(instances, column, slot);
                motes_set_bit(pool->dead, slot);
                motes_set_bit(pool->dead_before, slot);
                tile->live--;
            }
        }
    }
    return instance->particles > 0;
}

void motes_remove_instance_particles(motes_instances *instances, motes_pool *pool,
                                     const motes_instance_state *instance) {
    const uint32_t place = motes_pool_lower_bound(pool, instance->first_id);
    uint32_t ordinal = place / pool->tile_slots, offset = place % pool->tile_slots;
    while (
        ordinal < pool->span &&
        remove_from_tile(instances, pool, motes_pool_tile_index(pool, ordinal), offset, instance)) {
        ordinal++;
        offset = 0;
    }
    motes_pool_settle(pool);
}

void motes_uncount_pool(motes_instances *instances, motes_pool *pool) {
    float *column = pool->column[MOTES_C_INSTANCE];
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (motes_word_at(column, slot) < MOTES_UNCOUNTED) {
                take_off_count(instances, column, slot);
            }
        }
    }
}

void motes_apply_time_scales(motes_instances *instances, motes_effect_record *effect) {
    for (motes_emitter_state *emitter = effect->first_emitter; emitter;
         emitter = emitter->next_in_effect) {
        const motes_pool *pool = &emitter->pool;
        for (uint32_t ordinal = 0; pool->column[MOTES_C_TIME_SCALE] && ordinal < pool->span;
             ordinal++) {
            const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
            const size_t base = motes_pool_first_slot(pool, tile_index);
            for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
                const motes_instance_state *instance =
                    &instances->at[motes_slot_at(pool->column[MOTES_C_INSTANCE], slot)];
                float *scale = &pool->column[MOTES_C_TIME_SCALE][slot];
                const float old = instance->particle_time_scale;
                if (old != instance->def.time_scale) {
                    /* What the host has made of one particle's scale stays in proportion. */
                    *scale = motes_min(instance->def.time_scale * (old > 0 ? *scale / old : 1),
                                       MOTES_MAX_TIME_SCALE);
                }
            }
        }
    }
    motes_instance_state *instance;
    MOTES_FOR_INSTANCES(instance, instances, effect) {
        instance->particle_time_scale = instance->def.time_scale;
    }
    effect->has_new_time_scales = false;
}

static bool draws_its_dead(const motes_emitter_state *emitter) {
    return motes_program_of(emitter->rules, MOTES_RULE_DRAW) && emitter->pool.has_recent_deaths;
}

static void hold_drawn_instances(motes_instances *instances, const motes_emitter_state *emitter,
                                 uint64_t step) {
    if (!draws_its_dead(emitter)) {
        return;
    }
    const motes_pool *pool = &emitter->pool;
    const motes_presence presence = motes_presence_at(emitter, step, 0, true);
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const motes_tile *tile = &pool->tiles[tile_index];
        for (uint32_t word = 0; tile->has_recent_deaths && word < motes_mask_words(tile->used);
             word++) {
            const size_t first = motes_pool_first_slot(pool, tile_index) + (size_t)word * 64;
            uint64_t dead =
                motes_present_lanes(&presence, tile_index, word) & pool->dead[first / 64];
            while (dead) {
                const size_t slot = first + motes_take_bit(&dead);
                instances->at[motes_slot_at(pool->column[MOTES_C_INSTANCE], slot)].drawn_at = step;
            }
        }
    }
}

void motes_hide_drawn_dead(motes_emitter_state *emitter, const motes_instance_state *instance) {
    const motes_pool *pool = &emitter->pool;
    for (uint32_t ordinal = 0; draws_its_dead(emitter) && ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const motes_tile *tile = &pool->tiles[tile_index];
        for (uint32_t word = 0; tile->has_recent_deaths && word < motes_mask_words(tile->used);
             word++) {
            const size_t first = motes_pool_first_slot(pool, tile_index) + (size_t)word * 64;
            for (uint64_t dead = pool->dead[first / 64] & ~pool->dead_before[first / 64]; dead;) {
                const size_t slot = first + motes_take_bit(&dead);
                if (motes_slot_at(pool->column[MOTES_C_INSTANCE], slot) ==
                    motes_instance_slot(instance)) {
                    motes_set_bit(pool->dead_before, slot);
                }
            }
        }
    }
}

static bool has_births_to_come(const motes_instance_state *instance, uint64_t step) {
    const double time = motes_clock_time(&instance->clock, step);
    if (instance->stopped || time >= instance->def.duration) {
        return false;
    }
    if (motes_instance_waits(instance, step)) {
        return true;
    }
    for (const motes_emitter_state *emitter = instance->effect->first_emitter; emitter;
         emitter = emitter->next_in_effect) {
        if (emitter->def.parent.id == 0 && motes_has_births_after(emitter, time)) {
            return true;
        }
    }
    return false;
}

void motes_retire_instances(motes_instances *instances, motes_effect_record *effect,
                            uint64_t step) {
    for (const motes_emitter_state *emitter = effect->first_emitter; emitter;
         emitter = emitter->next_in_effect) {
        hold_drawn_instances(instances, emitter, step);
    }
    motes_instance_state *instance;
    const bool had_waiting = effect->has_waiting;
    effect->has_waiting = false;
    MOTES_FOR_INSTANCES(instance, instances, effect) {
        effect->has_waiting |= had_waiting && motes_instance_waits(instance, step);
        if (instance->particles == 0 && instance->drawn_at != step &&
            !has_births_to_come(instance, step)) {
            motes_instance_free(instances, instance);
        }
    }
}
