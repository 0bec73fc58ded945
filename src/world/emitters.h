/* Adding an emitter or changing its def: giving its pool the arrays and capacity that the def
 * needs. */
#ifndef MOTES_WORLD_EMITTERS_H
#define MOTES_WORLD_EMITTERS_H

#include "step/emitter_state.h"

/* Checks a def against the emitter that it is for, and finds its geometry and its parent, which
 * may be null. */
motes_status motes_emitter_check(const motes_world *world, const motes_emitter_state *emitter,
                                 const motes_emitter_def *def,
                                 const motes_geometry_record **geometry,
                                 motes_emitter_state **parent);

/* The components, as for motes_pool_grow, that births under a peak def need. */
uint64_t motes_components_for(const motes_world *world, const motes_emitter_state *emitter,
                              const motes_emitter_def *peak, bool born_later);

/* Makes room for whatever the emitter's keyframes may bring. */
motes_status motes_emitter_fit_keyframes(motes_world *world, motes_emitter_state *emitter);

/* The emitter's `apply`, `open` and `release`, as the table of lifecycles in objects.c describes
 * them. */
motes_status motes_emitter_apply(motes_world *world, motes_object *object, const void *given);

motes_status motes_emitter_open(motes_world *world, motes_object *object);

void motes_emitter_release(motes_world *world, motes_object *object);

#endif
