#include "step/effects/population.h"

#include "step/effects/instance_flow.h"

void motes_count_instance_deaths(motes_instances *instances, motes_pool *pool) {
    float *column = pool->column[MOTES_C_INSTANCE];
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const motes_tile *tile = &pool->tiles[tile_index];
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t first = base;
             tile->lead == 0 && tile->live < tile->used && first < base + tile->used; first += 64) {
            for (uint64_t dead = pool->dead[first / 64]; dead;) {
                const size_t slot = first + motes_take_bit(&dead);
                const uint32_t word = motes_word_at(column, slot);
                instances->at[word & ~MOTES_UNCOUNTED].particles -= word < MOTES_UNCOUNTED;
                motes_set_word(column, slot, word | MOTES_UNCOUNTED);
            }
        }
    }
}

void motes_remove_instance_particles(motes_instances *instances, motes_pool *pool,
                                     const motes_instance_state *instance) {
    float *column = pool->column[MOTES_C_INSTANCE];
    const uint32_t wanted = instance ? motes_instance_slot(instance) : 0;
    for (uint32_t ordinal = pool->span; ordinal-- > 0 && !(instance && instance->particles == 0);) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t slot = base + pool->tiles[tile_index].used; slot-- > base;) {
            const uint32_t word = motes_word_at(column, slot);
            if (instance ? word != wanted : word >= MOTES_UNCOUNTED) {
                continue;
            }
            motes_set_word(column, slot, word | MOTES_UNCOUNTED);
            motes_set_bit(pool->dead, slot);
            motes_set_bit(pool->dead_before, slot);
            pool->tiles[tile_index].live--;
            if (--instances->at[word].particles == 0 && instance) {
                break;
            }
        }
    }
    motes_pool_settle(pool);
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
                if (instance->particle_time_scale != instance->def.time_scale) {
                    pool->column[MOTES_C_TIME_SCALE][slot] = instance->def.time_scale;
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

static bool has_births_to_come(const motes_instance_state *instance, uint64_t step) {
    const double time = motes_clock_time(&instance->clock, step);
    for (const motes_emitter_state *emitter = instance->effect->first_emitter;
         emitter && !instance->stopped; emitter = emitter->next_in_effect) {
        if (emitter->def.parent.id == 0 && motes_has_births_after(emitter, time)) {
            return true;
        }
    }
    return false;
}

void motes_retire_instances(motes_instances *instances, const motes_effect_record *effect,
                            uint64_t step) {
    motes_instance_state *instance;
    MOTES_FOR_INSTANCES(instance, instances, effect) {
        if (instance->particles == 0 && !has_births_to_come(instance, step)) {
            motes_instance_free(instances, instance);
        }
    }
}
