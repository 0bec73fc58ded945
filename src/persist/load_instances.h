/* Reading the instances of effects from a snapshot. Their counts of particles are not stored,
 * but found again from the pools. */
#ifndef MOTES_PERSIST_LOAD_INSTANCES_H
#define MOTES_PERSIST_LOAD_INSTANCES_H

#include "persist/load.h"

/* The slots that a table needs for an emitter's stored particles. */
uint32_t motes_slots_named_by(const motes_saved_particles *particles);

/* Checks the sections, and gives them in `instances`. If the view's table has too little room for
 * them or for `slots`, it gets a new one of its own. `saved` is for scratch. */
motes_status motes_take_instances(motes_bytes *from, motes_world *view, uint32_t slots,
                                  motes_saved_object *saved, motes_bytes *instances);

/* Call it once the effects and their particles are in place. */
void motes_fill_instances(motes_world *view, motes_bytes from, motes_saved_object *saved);

#endif
