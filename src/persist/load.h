/* Reading the parts of a snapshot. Each _take checks its bytes and changes nothing that is alive;
 * each _fill then puts them in place, and cannot fail. */
#ifndef MOTES_PERSIST_LOAD_H
#define MOTES_PERSIST_LOAD_H

#include "persist/bytes.h"
#include "step/emitter_state.h"

typedef struct motes_saved_marks {
    const char *at;
    uint32_t count;
} motes_saved_marks;

typedef struct motes_saved_particles {
    uint32_t count;
    uint64_t components; /* as for motes_pool_grow */
    float uniform[MOTES_COMPONENTS];
    const char *column[MOTES_COMPONENTS]; /* starts only for those in `start_kept` */
    const char *start_kept;
    motes_saved_marks departures, turns;
} motes_saved_particles;

/* A force, collider or emitter. */
typedef struct motes_saved_object {
    const motes_stored_kind *stored;
    union {
        motes_object object;
        motes_effect_record effect;
        motes_instance_state instance;
        motes_force_record force;
        motes_collider_record collider;
        motes_emitter_state emitter;
    } record;         /* with no keys or particles */
    motes_bytes keys; /* sections */
    motes_saved_particles particles;
} motes_saved_object;

#endif
