/* Adding, moving, removing and reading links. */
#ifndef MOTES_WORLD_LINKS_H
#define MOTES_WORLD_LINKS_H

#include "step/emitter_state.h"

#include <motes/links.h>

/* Checks all but whether its particles are alive. */
motes_status motes_check_link(const motes_link_def *def);

/* Makes room for `more` links, and lets an emitter's particles have some. */
motes_status motes_links_reserve(motes_world *world, uint64_t more);
motes_status motes_links_allow(motes_world *world, motes_emitter_state *emitter);

#endif
