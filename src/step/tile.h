/* Taking one tile through all the steps of a pass, while it is in the cache. */
#ifndef MOTES_STEP_TILE_H
#define MOTES_STEP_TILE_H

#include "step/emitter_state.h"

/* Takes one tile through the world's next `steps` steps, births and deaths included. It touches no
 * other tile. `next` is the first x of the tile that will follow it, for prefetching. Returns how
 * many particles overflowed. */
uint64_t motes_step_tile(const motes_plan *plan, motes_emitter_state *emitter,
                         const motes_step_constants *constants, uint32_t ordinal, uint32_t steps,
                         const float *next);

/* Whether some of the planned births go into the tile. */
bool motes_tile_takes_births(const motes_emitter_state *emitter, uint32_t ordinal);

/* Call before a pass gives its births their places, after which the last tile must keep its
 * gaps. */
void motes_close_tail_gaps(const motes_plan *plan, motes_emitter_state *emitter);

#endif
