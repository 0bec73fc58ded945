#ifndef MOTES_PERSIST_LOAD_PARTICLES_H
#define MOTES_PERSIST_LOAD_PARTICLES_H

#include "persist/load.h"

motes_status motes_take_particles(motes_bytes *from, motes_saved_particles *saved);

/* The part of the checking that reads every particle. */
motes_status motes_check_particles(const motes_world *view, const motes_saved_particles *saved);

/* The pool must have room. */
void motes_fill_particles(const motes_saved_particles *saved, motes_pool *pool);

#endif
