/* Scrambling integers, for seeds and for the few random numbers that no kernel makes. */
#ifndef MOTES_BASE_MIX_H
#define MOTES_BASE_MIX_H

#include "base/rounding.h"

#include <stdint.h>

/* The finaliser of SplitMix64: each bit of the result depends on every bit of x. */
static inline uint64_t motes_mix64(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* The next number in [0, 1) of the SplitMix64 sequence at `*state`. */
static inline double motes_next_share(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15u;
    return (double)(motes_mix64(*state) >> 11) * 0x1p-53;
}

#endif
