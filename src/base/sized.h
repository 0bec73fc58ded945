/* Structs that begin with their own size, which shows that the caller was built for this release.
 */
#ifndef MOTES_BASE_SIZED_H
#define MOTES_BASE_SIZED_H

#include <motes/base.h>

/* The body of an _init function. With any size but ours it sets only `size`, so that the call which
 * is given the def refuses it. */
void motes_sized_init(void *theirs, size_t size, const void *defaults, size_t our_size);

/* Fails unless the caller's struct has our size. `type` is its name. */
motes_status motes_sized_check(const char *type, const void *theirs, size_t our_size);

/* These check the caller's struct, and then copy from it or to it. */
motes_status motes_sized_read(const char *type, void *ours, size_t our_size, const void *theirs);
motes_status motes_sized_write(const char *type, void *theirs, const void *ours, size_t our_size);

#endif
