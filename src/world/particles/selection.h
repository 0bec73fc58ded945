/* Walking the particles that a query names, a block at a time. */
#ifndef MOTES_WORLD_PARTICLES_SELECTION_H
#define MOTES_WORLD_PARTICLES_SELECTION_H

#include "step/emitter_state.h"

/* A query that has been checked. */
typedef struct motes_selection {
    const motes_world *world;
    motes_query query; /* with its count cut to the particles that exist, and its alpha filled in */
    motes_emitter_state *only; /* null for all emitters */
    /* With MOTES_ALIVE_AT_ALPHA: */
    motes_bookmark start; /* of a tile that is not after the first selected particle */
    bool whole_step;      /* all that were alive at any time in the latest step */
} motes_selection;

/* Checks a host's query, and works out which particles it names. */
motes_status motes_select(const motes_world *world, const motes_query *query,
                          motes_selection *selection);

/* The same for a call that changes the particles. */
motes_status motes_select_living(const motes_world *world, const motes_query *query,
                                 motes_selection *selection);

/* An emitter's particles, with those that died in the latest step. */
motes_selection motes_select_whole_step(const motes_world *world, motes_emitter_state *emitter);

/* Visits rows `first` to `end` of the selection, in order. */
void motes_visit(const motes_selection *selection, uint64_t first, uint64_t end,
                 motes_block_visitor *visitor, void *context);

#endif
