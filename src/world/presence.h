/* Which particles were alive at a moment inside the latest step. */
#ifndef MOTES_WORLD_PRESENCE_H
#define MOTES_WORLD_PRESENCE_H

#include "world/emission.h"

typedef struct motes_presence {
    const motes_source *source;
    float moment;      /* as a share of the step */
    uint32_t now;      /* the emitter's ticks at the end of the step */
    float ticks_back;  /* from there to the moment */
    bool keeps_unborn; /* those born after the moment count too */
} motes_presence;

motes_presence motes_presence_at(const motes_world *world, const motes_source *source, float moment,
                                 bool keeps_unborn);

/* The bits of those that were alive, in one mask word of a tile. */
uint64_t motes_present_lanes(const motes_presence *presence, uint32_t tile_index, uint32_t word);
uint32_t motes_present_count(const motes_presence *presence, uint32_t tile_index);

/* Whether the slot was born within the latest step, or at its very start. Those that were lie at
 * the end of the pool, in no order of time. */
bool motes_is_newborn(const motes_presence *presence, size_t slot);

/* The moments between which its stored path runs, from its start to its position. */
motes_range motes_span_of_path(const motes_presence *presence, size_t slot);

#endif
