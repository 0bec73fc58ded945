
#include "persist/load.h"
#include "world/state.h"

static motes_status take_instance(motes_bytes *from, motes_world *view, motes_saved_object *saved) {
    motes_bytes body;
    uint64_t effect;
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_INSTANCE, &body));
    MOTES_TRY(motes_take(&body, &effect, sizeof effect));
    MOTES_TRY(motes_take_object(&body, view, &motes_stored_instance, saved));
    motes_instance_state *instance = &saved->record.instance;
    instance->effect =
        (motes_effect_record *)motes_object_lookup(&view->context, MOTES_EFFECTS, effect);
    if (!instance->effect || instance->object.id / MOTES_INSTANCE_HANDLE != 1) {
        return motes_refuse("instance", "handle", "or its effect's names nothing that could be");
    }
    return motes_restart_clock(view, instance->def.time_scale, &instance->clock);
}

uint32_t motes_slots_named_by(const motes_saved_particles *particles) {
    uint32_t slots = 0;
    for (size_t i = 0; particles->column[MOTES_C_INSTANCE] && i < particles->count; i++) {
        uint32_t word;
        memcpy(&word, particles->column[MOTES_C_INSTANCE] + i * sizeof word, sizeof word);
        slots = (word & ~MOTES_UNCOUNTED) < slots ? slots : (word & ~MOTES_UNCOUNTED) + 1;
    }
    return slots;
}

motes_status motes_take_instances(motes_bytes *from, motes_world *view, uint32_t slots,
                                  motes_saved_object *saved, motes_bytes *instances) {
    uint32_t moved = 0;
    *instances = *from;
    while (motes_next_is(from, MOTES_SECTION_INSTANCE)) {
        MOTES_TRY(take_instance(from, view, saved));
        const uint32_t slot = motes_instance_slot(&saved->record.instance);
        slots = slot < slots ? slots : slot + 1;
        moved += saved->keys.left > 0;
    }
    instances->left -= from->left;
    motes_instances *table = &view->context.instances;
    if (slots <= table->capacity && moved <= table->move_count) {
        return MOTES_OK;
    }
    *table = (motes_instances){.spawned = table->spawned};
    MOTES_TRY(motes_instances_reserve(table, &view->context.allocator, slots));
    return motes_instances_reserve_moves(table, &view->context.allocator, moved);
}

/* A particle that names no instance of its effect can only have been forged, and is dropped. */
static void count_particles(motes_instances *instances, motes_emitter_state *emitter) {
    motes_pool *pool = &emitter->pool;
    float *column = pool->column[MOTES_C_INSTANCE];
    for (size_t slot = 0, end = motes_pool_end(pool); slot < end; slot++) {
        const uint32_t named = motes_slot_at(column, slot);
        if (!motes_bit(pool->dead, slot) && instances->at[named].effect != emitter->effect) {
            motes_set_bit(pool->dead, slot);
            motes_set_bit(pool->dead_before, slot);
            pool->tiles[slot / pool->tile_slots].live--;
        }
        instances->at[named].particles += !motes_bit(pool->dead, slot);
        motes_set_word(column, slot, motes_bit(pool->dead, slot) ? named | MOTES_UNCOUNTED : named);
    }
    motes_pool_settle(pool);
}

void motes_fill_instances(motes_world *view, motes_bytes from, motes_saved_object *saved) {
    motes_context *ctx = &view->context;
    motes_instances_clear(&ctx->instances);
    while (from.left > 0 && take_instance(&from, view, saved) == MOTES_OK) {
        const motes_instance_state *stored = &saved->record.instance;
        if (ctx->instances.at[motes_instance_slot(stored)].effect) {
            continue; /* forged, as a second one in its slot */
        }
        motes_instance_state *instance =
            motes_instance_place(&ctx->instances, stored->effect, stored->object.id);
        const uint32_t older = instance->older;
        *instance = *stored;
        instance->older = older;
        instance->latest_id = stored->object.id;
        instance->newer = MOTES_NO_SLOT;
        instance->effect->has_waiting |= motes_instance_waits(instance, ctx->steps);
        instance->effect->has_new_time_scales |=
            instance->def.time_scale != instance->particle_time_scale;
        /* Neither can fail, since the storage has been reserved. */
        if (saved->keys.left > 0 &&
            motes_instance_allow_moves(&ctx->instances, &ctx->allocator, instance) == MOTES_OK &&
            motes_object_provide(view, saved, &instance->object) == MOTES_OK) {
            motes_fill_tracks(view, saved, &instance->object);
        }
    }
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        if (motes_emitter_at(ctx, e)->effect) {
            count_particles(&ctx->instances, motes_emitter_at(ctx, e));
        }
    }
}
