/* The table of a world's instances of effects.
 *
 * An instance keeps its slot for life, and each of its particles holds that slot in
 * MOTES_C_INSTANCE. A new one takes the lowest slot that is free, so the table follows from the
 * instances alone. */
#ifndef MOTES_STEP_EFFECTS_INSTANCE_H
#define MOTES_STEP_EFFECTS_INSTANCE_H

#include "objects/track.h"
#include "time/step_clock.h"

/* A handle has this bit, then the number of the spawn, and the slot in its lowest bits. */
#define MOTES_INSTANCE_HANDLE ((uint64_t)1 << 62)
/* Set in MOTES_C_INSTANCE once a dead particle has been taken off its instance's count. */
#define MOTES_UNCOUNTED 0x80000000u
#define MOTES_NO_SLOT UINT32_MAX

typedef struct motes_effect_record {
    motes_object object;
    motes_effect_def def;
    uint32_t emitters_made;
    struct motes_emitter_state *first_emitter; /* they go on by `next_in_effect`, parents first */
    uint32_t oldest, newest;                   /* slots, if it has any instances */
    uint32_t instance_count;
    double reserving; /* how many instances' births motes_reserve is making room for; 0 between
                         calls */
    bool has_new_time_scales; /* some instance's differs from its particles' */
    bool has_waiting;         /* some instance may still be in its delay */
} motes_effect_record;

typedef struct motes_instance_state {
    motes_object object; /* its only tracks are those of motes_move */
    motes_instance_def def;
    motes_effect_record *effect; /* null in a free slot */
    uint32_t older, newer;       /* slots of the same effect, or MOTES_NO_SLOT */
    uint32_t particles;
    float particle_time_scale; /* that its particles have; the next pass gives them the def's */
    uint64_t random_key;
    motes_step_clock clock; /* its own time, which is 0 as it begins to play */
    double odometer;        /* metres that it has been moved */
    uint32_t stopped;
    /* Its particles' ids are among these, if `end_id` is not 0. They only shorten a search, so no
     * snapshot holds them. */
    uint64_t first_id, end_id;
    uint64_t latest_id; /* the slot's latest handle, for particles that outlast their instance */
    uint64_t drawn_at;  /* the latest step count at which a `draw` rule needed it for its dead */
} motes_instance_state;

typedef struct motes_instances {
    motes_instance_state *at;
    uint64_t *taken; /* a bit for each slot */
    uint32_t capacity, count;
    uint32_t first_free; /* no slot below this is free */
    uint64_t spawned;    /* so far */
    /* Most instances are never moved, so the keyframes of those that are come from a common store.
     */
    struct motes_move_chunk *move_chunks;
    struct motes_spare_moves *spare_moves;
    uint32_t move_count, spare_move_count; /* in all, and not in use */
} motes_instances;

typedef struct motes_instance_pose {
    motes_vec3 position;
    motes_quat rotation;
} motes_instance_pose;

/* Runs a block for each of an effect's instances, oldest first. The block may free it. */
#define MOTES_FOR_INSTANCES(instance, instances, effect)                                           \
    for (uint32_t slot = (effect)->instance_count > 0 ? (effect)->oldest : MOTES_NO_SLOT;          \
         slot != MOTES_NO_SLOT &&                                                                  \
         ((instance) = &(instances)->at[slot], slot = (instance)->newer, 1);)

static inline uint32_t motes_instance_slot(const motes_instance_state *instance) {
    return (uint32_t)(instance->object.id % MOTES_MAX_INSTANCES);
}

/* Whether it is still in its delay as the step begins. Like a burst, it may begin half a tick
 * early. */
static inline bool motes_instance_waits(const motes_instance_state *instance, uint64_t step) {
    return motes_clock_time(&instance->clock, step) < -0.5 / MOTES_TICKS_PER_SECOND;
}

/* Counts newborn particles, whose ids are the highest yet. */
static inline void motes_instance_gains(motes_instance_state *instance, uint64_t first_id,
                                        uint32_t count) {
    instance->first_id = instance->particles == 0 ? first_id : instance->first_id;
    instance->end_id = first_id + count;
    instance->particles += count;
}

static inline bool motes_any_instance_moved(const motes_instances *instances) {
    return instances->spare_move_count < instances->move_count;
}

/* The slot that a word of MOTES_C_INSTANCE names. */
static inline uint32_t motes_slot_at(const float *column, size_t i) {
    return motes_word_at(column, i) & ~MOTES_UNCOUNTED;
}

/* Null unless it is alive. */
static inline motes_instance_state *motes_instance_lookup(const motes_instances *instances,
                                                          uint64_t id) {
    const uint64_t slot = id % MOTES_MAX_INSTANCES;
    return slot < instances->capacity && id != 0 && instances->at[slot].object.id == id
               ? &instances->at[slot]
               : NULL;
}

/* Makes sure that the table has this many slots. Growing moves the instances. */
motes_status motes_instances_reserve(motes_instances *instances, const motes_allocator *allocator,
                                     uint64_t slots);

/* Makes sure that this many more instances can be moved. */
motes_status motes_instances_reserve_moves(motes_instances *instances,
                                           const motes_allocator *allocator, uint32_t more);

/* Gives the instance the storage for its moves, unless it has that already. */
motes_status motes_instance_allow_moves(motes_instances *instances,
                                        const motes_allocator *allocator,
                                        motes_instance_state *instance);

/* Frees every slot, without touching the effects. */
void motes_instances_clear(motes_instances *instances);

void motes_instances_release(motes_instances *instances, const motes_allocator *allocator);

/* The handle of the next instance to be spawned. The table must have a free slot. */
uint64_t motes_next_instance_handle(motes_instances *instances);

/* Takes the free slot that the handle names, for the effect's newest instance. */
motes_instance_state *motes_instance_place(motes_instances *instances, motes_effect_record *effect,
                                           uint64_t id);

/* Its def and clock stay, since dead particles are stepped until their gaps are closed. */
void motes_instance_free(motes_instances *instances, motes_instance_state *instance);

/* Takes up a change of time scale or step rate from the world's `step` on. */
void motes_instance_retime(motes_instance_state *instance, motes_ratio step_rate, uint64_t step);

/* At a time of the world's. */
motes_instance_pose motes_instance_pose_at(const motes_instance_state *instance, double time);
motes_instance_pose motes_instance_pose_with(const motes_instance_state *instance, double time,
                                             motes_turn_cache *cache);

#endif
