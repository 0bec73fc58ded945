/* Hidden files that last as long as a process needs them. Each is locked while it is in use, and
 * the system unlocks it when the process dies, so those that were left behind can be told. */
#ifndef MOTES_IO_UTIL_TEMPORARY_H
#define MOTES_IO_UTIL_TEMPORARY_H

#include "io/util/common.h"

/* Makes a new file in the folder of `path`, and gives its `name`. Returns a descriptor that holds
 * its lock, or -1 with errno set. */
int motes_temporary_create(const char *path, char *name, size_t size);

/* Removes the temporary files that dead processes left in the folder of `path`. */
void motes_remove_stale_temporaries(const char *path);

/* Waits until no other process holds the lock file `name`. Returns a descriptor, or -1 with errno
 * set. On a file system without locks it does not wait. */
int motes_lock_take(const char *name);
void motes_lock_release(const char *name, int lock);

/* Asks for the names in the folder of `path` to reach the disk. Not every file system can. */
void motes_sync_folder_of(const char *path);

/* The same for a file's contents. Returns false with errno set if they could not be written. */
bool motes_sync_file(const char *path);

#endif
