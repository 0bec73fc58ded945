#include "io/util/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 16 * 1024,
    ALIGNMENT = _Alignof(max_align_t)
};

typedef struct motes_arena_block {
    struct motes_arena_block *previous;
    size_t used, capacity;
    max_align_t bytes[];
} block;

void *motes_arena_allocate(motes_arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    block *latest = arena->latest;
    if (!latest || latest->capacity - latest->used < size) {
        size_t capacity = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        latest = calloc(1, sizeof *latest + capacity);
        if (!latest) {
            return NULL;
        }
        latest->previous = arena->latest;
        latest->capacity = capacity;
        arena->latest = latest;
    }
    void *memory = (char *)latest->bytes + latest->used;
    latest->used += size;
    return memory;
}

char *motes_arena_copy(motes_arena *arena, const char *text, size_t length) {
    char *copy = motes_arena_allocate(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void motes_arena_release(motes_arena *arena) {
    while (arena->latest) {
        block *previous = arena->latest->previous;
        free(arena->latest);
        arena->latest = previous;
    }
}
