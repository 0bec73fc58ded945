/* A hash of 32 bits in each lane. */
#ifndef MOTES_KERNELS_VECTOR_MIX_H
#define MOTES_KERNELS_VECTOR_MIX_H

#include "kernels/constants.h"
#include "kernels/vector.h"

VECTOR vi vi_mix(vi x) {
    x = vi_mul(vi_xor(x, vi_right(x, 16)), vi_set(MOTES_MIX_FIRST));
    x = vi_mul(vi_xor(x, vi_right(x, 15)), vi_set(MOTES_MIX_SECOND));
    return vi_xor(x, vi_right(x, 16));
}

#endif
