/* Copying size-prefixed structs between the caller's release and ours. */
#ifndef MOTES_BASE_SIZED_H
#define MOTES_BASE_SIZED_H

#include <motes/base.h>

/* The body of an _init function: gives the caller as much of `defaults` as `size` holds. */
void motes_sized_init(void *theirs, size_t size, const void *defaults, size_t our_size);

/* Lays the caller's struct over `ours`, which holds the defaults for fields that it lacks. */
motes_status motes_sized_read(const char *type, void *ours, size_t our_size, const void *theirs);

/* Fails unless the caller has set the size of an output. Use it before changing anything. */
motes_status motes_sized_check(const char *type, const void *theirs, size_t our_size);

/* Fills as much of the caller's struct as its size holds. */
motes_status motes_sized_write(const char *type, void *theirs, const void *ours, size_t our_size);

#endif
