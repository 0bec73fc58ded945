/* Memory that is given out piece by piece and released all at once. */
#ifndef MOTES_IO_UTIL_ARENA_H
#define MOTES_IO_UTIL_ARENA_H

#include <stddef.h>

typedef struct motes_arena {
    struct motes_arena_block *latest;
} motes_arena;

/* Zeroed and aligned for any type. Both return null when out of memory. */
void *motes_arena_allocate(motes_arena *arena, size_t size);
char *motes_arena_copy(motes_arena *arena, const char *text, size_t length);

void motes_arena_release(motes_arena *arena);

#endif
