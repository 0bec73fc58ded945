/* A vector's share of a mask, at any width. LANES and VECTOR must be defined first. */
#ifndef MOTES_KERNELS_LANE_BITS_H
#define MOTES_KERNELS_LANE_BITS_H

#include "base/lanes.h"

#define ALL_LANES ((1u << LANES) - 1)

enum {
    PREFETCH_LANES = 256 /* how far ahead of a pass over memory to ask for columns */
};

/* For the loads and stores of rows that take an index for each lane. */
static const uint32_t lanes_in_order[MOTES_GROUP] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};

VECTOR uint32_t mask_get(const uint64_t *mask, uint32_t i) {
    return (uint32_t)(mask[i / 64] >> (i % 64)) & ALL_LANES;
}

VECTOR void mask_add(uint64_t *mask, uint32_t i, uint32_t bits) {
    mask[i / 64] |= (uint64_t)bits << (i % 64);
}

/* These two touch only the vector's own bytes, which saves the shifts. Reading a whole word just
 * after a part was written is slow. Every target with these kernels is little-endian. */
VECTOR uint32_t mask_part(const uint64_t *mask, size_t i) {
    uint16_t bits = 0;
    memcpy(&bits, (const uint8_t *)mask + i / 8, (LANES + 7) / 8);
    return LANES == 4 ? (uint32_t)bits >> i % 8 & ALL_LANES : bits;
}

VECTOR void set_mask_part(void *mask, size_t i, uint32_t bits) {
    uint8_t *at = (uint8_t *)mask + i / 8;
    if (LANES == 4) {
        bits = (*at & ~(ALL_LANES << i % 8)) | bits << i % 8;
    }
    memcpy(at, &(uint16_t){(uint16_t)bits}, (LANES + 7) / 8);
}

/* How many lanes have a bit. */
VECTOR uint32_t v_count(uint32_t bits) {
#if LANES > 4 && defined(__GNUC__)
    return (uint32_t)__builtin_popcount(bits);
#elif LANES > 4
    return motes_count_bits(bits);
#else
    return (uint32_t)(0x4332322132212110u >> bits * 4 & 15);
#endif
}

/* The lanes of the vector at i that are below `count`. */
VECTOR uint32_t lanes_below(uint32_t count, uint32_t i) {
    return count - i >= LANES ? ALL_LANES : (1u << (count - i)) - 1;
}

#endif
