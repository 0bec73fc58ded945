#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#elif defined(__linux__)
#include <sys/mman.h>
#endif

enum {
    HUGE_PAGE = 2 << 20
};

static void *system_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    void *memory = NULL;
    if (posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : alignment, size) != 0) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    /* Streaming through 4 KiB pages misses the TLB, and prefetching stops at each one. */
    if (size >= HUGE_PAGE) {
        (void)madvise(memory, size, MADV_HUGEPAGE);
    }
#endif
    return memory;
#endif
}

static void system_release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

motes_status motes_allocator_choose(const motes_allocator *given, motes_allocator *chosen) {
    if (given && !given->allocate != !given->release) {
        return motes_refuse("hooks", "allocator", "needs both allocate and release, or neither");
    }
    *chosen =
        given && given->allocate ? *given : (motes_allocator){system_allocate, system_release, 0};
    return MOTES_OK;
}

static size_t block_size(size_t count, size_t item_size) {
    size_t size = count * item_size;
    return size ? size : 1;
}

void *motes_allocate(const motes_allocator *allocator, size_t count, size_t item_size,
                     const char *purpose) {
    void *memory = NULL;
    if (item_size == 0 || count <= SIZE_MAX / 2 / item_size) {
        memory =
            allocator->allocate(allocator->user, block_size(count, item_size), MOTES_CACHE_LINE);
    }
    if (!memory) {
        motes_error_set(MOTES_ERROR_MEMORY, "out of memory: could not allocate %.0f bytes for %s",
                        (double)count * (double)item_size, purpose);
    }
    return memory;
}

void motes_release(const motes_allocator *allocator, void *memory, size_t count, size_t item_size) {
    if (memory) {
        allocator->release(allocator->user, memory, block_size(count, item_size));
    }
}
