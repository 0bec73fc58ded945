/* Setting newborn particles in motion: their places, their `birth` rule and their first step. */
#ifndef MOTES_STEP_EMIT_FIRST_STEP_H
#define MOTES_STEP_EMIT_FIRST_STEP_H

#include "step/emit/destination.h"
#include "step/emit/spawning.h"

/* Only a rule can give a particle a force of its own at birth. */
static inline bool motes_has_pushes(const motes_emitter_state *emitter) {
    return motes_rule_writes(emitter->rules, MOTES_RULE_BIRTH, MOTES_C_FORCE, 3);
}

/* Places the particles, and unless they are born between steps, takes them through the rest of
 * their first step. */
void motes_put_motion(motes_spawning *s, motes_spawn_batch *spawn, const motes_destination *dest,
                      motes_tile *tile);

#endif
