/* How files name an instance of an effect. */
#ifndef MOTES_IO_UTIL_INSTANCE_NUMBER_H
#define MOTES_IO_UTIL_INSTANCE_NUMBER_H

#include <motes/effect.h>

/* Counts from 1 in the order of spawning, with 0 for none. The handle itself is too large for a
 * spreadsheet or a 32-bit attribute: below its top two bits it holds that count, then a slot. */
static inline uint64_t motes_instance_number(uint64_t handle) {
    return handle ? (handle & UINT64_MAX >> 2) / MOTES_MAX_INSTANCES + 1 : 0;
}

#endif
