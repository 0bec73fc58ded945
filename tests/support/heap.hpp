// An allocator hook that counts, can be made to fail, and hands out dirty memory.
#ifndef MOTES_TESTS_SUPPORT_HEAP_HPP
#define MOTES_TESTS_SUPPORT_HEAP_HPP

#include "support/sim.hpp"

#include <cstdlib>

struct Heap {
    long allowed = -1; // allocations until one fails
    size_t largest = SIZE_MAX;
    long calls = 0;
    size_t held = 0;

    motes_world_def world() {
        motes_world_def def = world_def();
        def.allocator = {allocate, release, this};
        return def;
    }
    static void *allocate(void *user, size_t size, size_t alignment) {
        auto &heap = *static_cast<Heap *>(user);
        if (heap.calls++ == heap.allowed || size > heap.largest) {
            return nullptr;
        }
        heap.held += size;
        void *memory =
            std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
        return std::memset(memory, 0xff, size);
    }
    static void release(void *user, void *memory, size_t size) {
        static_cast<Heap *>(user)->held -= size;
        std::free(memory);
    }
};

#endif
