/* Reading the parts of a snapshot. Each _take checks its bytes and changes nothing that is alive;
 * each _fill then puts them in place, and cannot fail. */
#ifndef MOTES_PERSIST_LOAD_H
#define MOTES_PERSIST_LOAD_H

#include "persist/rules.h"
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

/* Any object but a geometry or rules. */
typedef struct motes_saved_object {
    const motes_stored_kind *stored;
    union {
        motes_object object;
        motes_effect_record effect;
        motes_instance_state instance;
        motes_force_record force;
        motes_collider_record collider;
        motes_emitter_state emitter;
        motes_parameter_record parameter;
    } record;         /* with no keys or particles */
    motes_bytes keys; /* sections */
    motes_saved_particles particles;
    motes_saved_values own_values;
} motes_saved_object;

/* Completes a clock of which the epoch has been read. */
motes_status motes_restart_clock(const motes_world *view, float scale, motes_step_clock *clock);

/* Reads the sections before the objects into a copy of a world, with a copy of its scheduler. */
motes_status motes_take_world(motes_bytes *from, motes_world *view);

motes_status motes_take_particles(motes_bytes *from, motes_saved_particles *saved);

/* The part of the checking that reads every particle. */
motes_status motes_check_particles(const motes_world *view, const motes_saved_particles *saved);

/* The pool must have room. */
void motes_fill_particles(const motes_saved_particles *saved, motes_pool *pool);

/* `view` holds the objects that come before it. */
motes_status motes_take_object(motes_bytes *from, motes_world *view,
                               const motes_stored_kind *stored, motes_saved_object *saved);

/* Whether a live record has the memory for its keys and particles. */
bool motes_object_fits(const motes_saved_object *saved, const motes_object *object);

/* Gives that memory to a new record. */
motes_status motes_object_provide(motes_world *view, const motes_saved_object *saved,
                                  motes_object *object);

void motes_fill_object(motes_world *view, motes_saved_object *saved, motes_object *object);

void motes_fill_tracks(motes_world *view, const motes_saved_object *saved, motes_object *object);

/* The slots that a table needs for an emitter's stored particles. */
uint32_t motes_slots_named_by(const motes_saved_particles *particles);

/* Checks the sections, and gives them in `instances`. If the view's table has too little room for
 * them or for `slots`, it gets a new one of its own. `saved` is for scratch. */
motes_status motes_take_instances(motes_bytes *from, motes_world *view, uint32_t slots,
                                  motes_saved_object *saved, motes_bytes *instances);

/* Call it once the effects and their particles are in place. */
void motes_fill_instances(motes_world *view, motes_bytes from, motes_saved_object *saved);

#endif
