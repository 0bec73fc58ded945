/* Allocation through the host's hook. Every block is aligned to a cache line. */
#ifndef MOTES_BASE_MEMORY_H
#define MOTES_BASE_MEMORY_H

#include <motes/base.h>

enum {
    MOTES_CACHE_LINE = 64
};

/* Gives the host's allocator, or the system's if `given` is null or empty. */
motes_status motes_allocator_choose(const motes_allocator *given, motes_allocator *chosen);

/* The block is not cleared. On failure: null, and an error message that names `purpose`. */
void *motes_allocate(const motes_allocator *allocator, size_t count, size_t item_size,
                     const char *purpose);

/* `memory` may be null. The sizes are those it was allocated with. */
void motes_release(const motes_allocator *allocator, void *memory, size_t count, size_t item_size);

/* The next part of a block that is being laid out, on a cache line of its own. With a null block it
 * only adds to `used`. */
static inline void *motes_carve(char *block, size_t *used, size_t size) {
    void *part = block ? block + *used : NULL;
    *used += (size / MOTES_CACHE_LINE + 1) * MOTES_CACHE_LINE;
    return part;
}

#endif
