/* Passing over the lanes of a batch that have nothing to do, eight at a time. */
#ifndef MOTES_KERNELS_VECTOR_COLLIDE_OCTETS_H
#define MOTES_KERNELS_VECTOR_COLLIDE_OCTETS_H

#include "kernels/collide.h"
#include "kernels/vector.h"

VECTOR uint64_t octets_below(uint32_t count) {
    return ((uint64_t)1 << (count + MOTES_OCTET - 1) / MOTES_OCTET) - 1;
}

/* The octets in which a lane has a bit. */
VECTOR uint32_t octets_of(const uint64_t mask[MOTES_BATCH_WORDS]) {
    uint32_t empty = 0;
    for (uint32_t k = 0; k < MOTES_BATCH / MOTES_OCTET; k += 4 * LANES) {
        empty |= vi_zero_bytes(vi_load((const char *)mask + k)) << k;
    }
    return ~empty;
}

/* Runs a block for the first lane of each vector of the octets, below `count`. */
#define FOR_VECTORS(i, octets, count)                                                              \
    for (uint64_t left_ = (octets)&octets_below(count); left_;)                                    \
        for (uint32_t first_ = MOTES_OCTET * motes_take_bit(&left_), (i) = first_;                 \
             (i) < first_ + MOTES_OCTET && (LANES == MOTES_OCTET || (i) < (count)); (i) += LANES)

#endif
