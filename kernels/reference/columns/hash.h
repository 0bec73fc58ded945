#ifndef MOTES_KERNELS_REFERENCE_COLUMNS_HASH_H
#define MOTES_KERNELS_REFERENCE_COLUMNS_HASH_H

#include "kernels/constants.h"
#include "kernels/kernels.h"

static uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * MOTES_MIX_FIRST;
    x = (x ^ x >> 15) * MOTES_MIX_SECOND;
    return x ^ x >> 16;
}

static void kernel_random(const motes_random_range *draw, uint32_t count, float *values) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t counter =
            draw->counters ? motes_word_at(draw->counters, i) : draw->first + i * draw->stride;
        uint32_t bits = mix(mix(counter ^ draw->keys[0]) + draw->keys[1]);
        values[i] = draw->min + draw->span * ((float)(bits >> 8) / 16777216.0f);
    }
}

static uint64_t kernel_hash(const float *const columns[8], uint32_t count, const uint64_t *dead) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (motes_bit(dead, i)) {
            continue;
        }
        /* Each round can be undone, so a change to any one word always changes the hash. */
        uint32_t low = MOTES_HASH_LOW, high = MOTES_HASH_HIGH;
        for (int c = 0; c < 8; c += 2) {
            uint32_t second = mix(high ^ motes_word_at(columns[c + 1], i));
            low = mix(low ^ motes_word_at(columns[c], i)) + second;
            high = low + second;
        }
        low = mix(low);
        total += (uint64_t)mix(high ^ low) << 32 | low;
    }
    return total;
}

#endif
