#ifndef MOTES_WORLD_EMITTER_CHECK_H
#define MOTES_WORLD_EMITTER_CHECK_H

#include "world/state.h"

extern const motes_property motes_emitter_properties[];

/* Checks what the table cannot, and finds the def's geometry and parent, which may be null. */
motes_status motes_emitter_check(const motes_world *world, const motes_source *source,
                                 const motes_emitter_def *def,
                                 const motes_geometry_record **geometry, motes_source **parent);

/* The components, as for motes_pool_grow, that births under a peak def need. */
uint64_t motes_components_for(const motes_world *world, const motes_source *source,
                              const motes_emitter_def *peak, bool born_later);

#endif
