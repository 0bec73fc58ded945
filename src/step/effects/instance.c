#include "step/effects/instance.h"

#include "base/memory.h"
#include "objects/track_list.h"

struct motes_spare_moves {
    motes_move_storage storage[2];
    struct motes_spare_moves *next;
};

struct motes_move_chunk {
    struct motes_move_chunk *next;
    size_t count;
    struct motes_spare_moves moves[];
};

static size_t table_size(uint32_t capacity) {
    return capacity * sizeof(motes_instance_state) + capacity / 8;
}

static size_t chunk_size(size_t count) {
    return sizeof(struct motes_move_chunk) + count * sizeof(struct motes_spare_moves);
}

motes_status motes_instances_reserve(motes_instances *instances, const motes_allocator *allocator,
                                     uint64_t slots) {
    if (slots <= instances->capacity) {
        return MOTES_OK;
    }
    if (slots > MOTES_MAX_INSTANCES) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "a world holds at most %d instances",
                               MOTES_MAX_INSTANCES);
    }
    uint32_t capacity = 256;
    while (capacity < slots) {
        capacity *= 2;
    }
    motes_instance_state *at = motes_allocate(allocator, 1, table_size(capacity), "instances");
    if (!at) {
        return MOTES_ERROR_MEMORY;
    }
    uint64_t *taken = (uint64_t *)(at + capacity);
    memset(at, 0, table_size(capacity));
    if (instances->capacity > 0) {
        memcpy(at, instances->at, instances->capacity * sizeof *at);
        memcpy(taken, instances->taken, instances->capacity / 8);
    }
    motes_release(allocator, instances->at, 1, table_size(instances->capacity));
    instances->at = at;
    instances->taken = taken;
    instances->capacity = capacity;
    return MOTES_OK;
}

static void keep_spare(motes_instances *instances, struct motes_spare_moves *moves) {
    moves->next = instances->spare_moves;
    instances->spare_moves = moves;
    instances->spare_move_count++;
}

motes_status motes_instances_reserve_moves(motes_instances *instances,
                                           const motes_allocator *allocator, uint32_t more) {
    if (more <= instances->spare_move_count) {
        return MOTES_OK;
    }
    size_t count = instances->move_chunks ? 2 * instances->move_chunks->count : 64;
    count = count > more ? count : more;
    struct motes_move_chunk *chunk = motes_allocate(allocator, 1, chunk_size(count), "moves");
    if (!chunk) {
        return MOTES_ERROR_MEMORY;
    }
    chunk->next = instances->move_chunks;
    chunk->count = count;
    instances->move_chunks = chunk;
    instances->move_count += (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        keep_spare(instances, &chunk->moves[i]);
    }
    return MOTES_OK;
}

motes_status motes_instance_allow_moves(motes_instances *instances,
                                        const motes_allocator *allocator,
                                        motes_instance_state *instance) {
    if (!instance->object.move_storage) {
        MOTES_TRY(motes_instances_reserve_moves(instances, allocator, 1));
        instance->object.move_storage = instances->spare_moves->storage;
        instances->spare_moves = instances->spare_moves->next;
        instances->spare_move_count--;
    }
    return MOTES_OK;
}

void motes_instances_clear(motes_instances *instances) {
    for (uint32_t slot = 0; slot < instances->capacity; slot++) {
        if (instances->at[slot].object.move_storage) {
            keep_spare(instances,
                       (struct motes_spare_moves *)instances->at[slot].object.move_storage);
        }
    }
    if (instances->at) {
        memset(instances->at, 0, table_size(instances->capacity));
    }
    instances->count = instances->first_free = 0;
}

void motes_instances_release(motes_instances *instances, const motes_allocator *allocator) {
    motes_release(allocator, instances->at, 1, table_size(instances->capacity));
    for (struct motes_move_chunk *chunk = instances->move_chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        motes_release(allocator, chunk, 1, chunk_size(chunk->count));
    }
}

uint64_t motes_next_instance_handle(motes_instances *instances) {
    uint32_t word = instances->first_free / 64;
    while (instances->taken[word] == ~(uint64_t)0) {
        word++;
    }
    uint64_t free_slots = ~instances->taken[word];
    instances->first_free = word * 64 + motes_take_bit(&free_slots);
    return MOTES_INSTANCE_HANDLE |
           (instances->spawned * MOTES_MAX_INSTANCES + instances->first_free) %
               MOTES_INSTANCE_HANDLE;
}

motes_instance_state *motes_instance_place(motes_instances *instances, motes_effect_record *effect,
                                           uint64_t id) {
    const uint32_t slot = (uint32_t)(id % MOTES_MAX_INSTANCES);
    motes_instance_state *instance = &instances->at[slot];
    *instance =
        (motes_instance_state){.object.id = id,
                               .latest_id = id,
                               .effect = effect,
                               .older = effect->instance_count > 0 ? effect->newest : MOTES_NO_SLOT,
                               .newer = MOTES_NO_SLOT};
    *(effect->instance_count > 0 ? &instances->at[effect->newest].newer : &effect->oldest) = slot;
    effect->newest = slot;
    effect->instance_count++;
    instances->count++;
    motes_set_bit(instances->taken, slot);
    return instance;
}

void motes_instance_free(motes_instances *instances, motes_instance_state *instance) {
    motes_effect_record *effect = instance->effect;
    const uint32_t slot = motes_instance_slot(instance);
    *(instance->older == MOTES_NO_SLOT ? &effect->oldest : &instances->at[instance->older].newer) =
        instance->newer;
    *(instance->newer == MOTES_NO_SLOT ? &effect->newest : &instances->at[instance->newer].older) =
        instance->older;
    effect->instance_count--;
    if (instance->object.move_storage) {
        keep_spare(instances, (struct motes_spare_moves *)instance->object.move_storage);
    }
    instance->object = (motes_object){0};
    instance->effect = NULL;
    instances->count--;
    instances->taken[slot / 64] &= ~((uint64_t)1 << slot % 64);
    instances->first_free = slot < instances->first_free ? slot : instances->first_free;
}

void motes_instance_retime(motes_instance_state *instance, motes_ratio step_rate, uint64_t step) {
    const double time = instance->clock.steps > 0 ? motes_clock_time(&instance->clock, step)
                                                  : 0 - instance->def.delay;
    instance->clock = motes_clock_from(step, time, step_rate, instance->def.time_scale);
    instance->effect->has_new_time_scales |=
        instance->def.time_scale != instance->particle_time_scale;
}

motes_instance_pose motes_instance_pose_with(const motes_instance_state *instance, double time,
                                             motes_turn_cache *cache) {
    motes_instance_def def = instance->def;
    for (const motes_track *track = instance->object.tracks; track; track = track->next) {
        if (track->property->offset == offsetof(motes_instance_def, rotation)) {
            def.rotation = motes_track_rotation(track, time, cache);
        } else {
            motes_track_write(track, time, &def);
        }
    }
    return (motes_instance_pose){def.position, def.rotation};
}

motes_instance_pose motes_instance_pose_at(const motes_instance_state *instance, double time) {
    return motes_instance_pose_with(instance, time, &(motes_turn_cache){0});
}
