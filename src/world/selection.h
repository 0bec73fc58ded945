/* Walking the particles that a query names, a block at a time. */
#ifndef MOTES_WORLD_SELECTION_H
#define MOTES_WORLD_SELECTION_H

#include "world/emission.h"

#include <motes/particles.h>

/* A query that has been checked. */
typedef struct motes_selection {
    const motes_world *world;
    motes_query query; /* with its count cut to the particles that exist, and its alpha filled in */
    motes_source *only; /* null for all emitters */
    /* With MOTES_ALIVE_AT_ALPHA: */
    motes_bookmark start; /* of a tile that is not after the first selected particle */
    bool whole_step;      /* all that were alive at any time in the latest step */
} motes_selection;

/* Up to a batch of neighbouring slots in one tile. */
typedef struct motes_block {
    motes_source *source;
    size_t slot;
    uint32_t count; /* of slots */
    uint32_t kept;  /* of them that are selected */
    uint64_t row;   /* the first one's place in the caller's columns */
    uint64_t skipped[MOTES_BATCH_WORDS];
} motes_block;

typedef void motes_block_visitor(void *context, const motes_block *block);

motes_status motes_select(const motes_world *world, const motes_query *query,
                          motes_selection *selection);

/* The same for a call that changes the particles. */
motes_status motes_select_living(const motes_world *world, const motes_query *query,
                                 motes_selection *selection);

/* An emitter's particles, with those that have departed in the latest step. */
motes_selection motes_select_whole_step(const motes_world *world, motes_source *source);

/* Visits rows `first` to `end` of the selection, in order. */
void motes_visit(const motes_selection *selection, uint64_t first, uint64_t end,
                 motes_block_visitor *visitor, void *context);

#endif
