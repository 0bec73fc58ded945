/* Which particles were alive at a moment inside the latest step. A frame that is drawn between two
 * steps shows those, and not the ones that are alive now. */
#ifndef MOTES_PARTICLES_PRESENCE_H
#define MOTES_PARTICLES_PRESENCE_H

#include "particles/pool.h"

typedef struct motes_presence {
    const motes_pool *pool;
    float moment;        /* as a share of the step */
    uint32_t now;        /* the emitter's ticks at the end of the step */
    uint32_t last_ticks; /* that the step took */
    float ticks_back;    /* from its end to the moment */
    bool keeps_unborn;   /* those born after the moment count too */
} motes_presence;

/* The bits of those that were alive, in one mask word of a tile. */
uint64_t motes_present_lanes(const motes_presence *p, uint32_t tile_index, uint32_t word);

/* How many of a tile's particles were alive. */
uint32_t motes_present_count(const motes_presence *p, uint32_t tile_index);

/* Whether the slot was born within the latest step, or at its very start. Those that were lie at
 * the end of the pool, in no order of time. */
bool motes_is_newborn(const motes_presence *p, size_t slot);

/* The shares of the step at which a particle's stored path begins and ends. They are 0 and 1 unless
 * it was born or killed within the step. */
motes_range motes_path_moments(const motes_presence *p, size_t slot);

#endif
