/* Putting the caller's values into a pool, a block at a time. */
#ifndef MOTES_WORLD_PARTICLES_STORE_H
#define MOTES_WORLD_PARTICLES_STORE_H

#include "particles/blocks.h"

/* Fails unless every value of a checked column is in its attribute's range. */
motes_status motes_check_values(const motes_kernels *kernels, const motes_column *column,
                                uint64_t rows);

/* Writes the block's rows of a checked column into its pool. The pool must have the arrays that the
 * attribute needs. */
void motes_store_block(const motes_world *world, const motes_block *block,
                       const motes_column *column);

#endif
