/* One attribute of a block of particles, whether it is stored or has to be worked out. */
#ifndef MOTES_QUERY_VALUES_H
#define MOTES_QUERY_VALUES_H

#include "step/rules/draw.h"
#include "world/particles/selection.h"

/* An array for each word of the attribute, which lies in the pool or else in `scratch`. */
typedef struct motes_values {
    const float *at[4];
    float scratch[4][MOTES_BATCH];
} motes_values;

/* A block that is being read, and its shares of life once some attribute has needed them. */
typedef struct motes_block_reader {
    const motes_selection *selection;
    const motes_block *block;
    motes_values *out;
    bool has_shares, has_looks;
    float shares[MOTES_BATCH];
    motes_looks looks; /* by a `draw` rule */
} motes_block_reader;

static inline void motes_begin_reading(motes_block_reader *reader, const motes_selection *selection,
                                       const motes_block *block) {
    reader->selection = selection;
    reader->block = block;
    reader->has_shares = reader->has_looks = false;
}

/* Gives the values of the block's `kept` particles, with no gaps. */
void motes_read_attribute(motes_block_reader *reader, uint32_t attribute, motes_values *values);

/* The rewind that gives the block's MOTES_DRAW_POSITION. With a share of 0, that is the stored
 * position. */
motes_rewind motes_block_draw_rewind(const motes_selection *selection, const motes_block *block);

/* Whether the block may hold particles that were born or killed within the latest step, whose paths
 * take only a part of it, or that have a pinned turn. A rewind knows of neither. */
bool motes_block_has_part_steps(const motes_selection *selection, const motes_block *block);

#endif
