/* What a frame on disk says of where it came from. */
#ifndef MOTES_IO_CACHE_PROVENANCE_H
#define MOTES_IO_CACHE_PROVENANCE_H

#include "io/cache/format.h"

/* Tells a shot from others by its fingerprint, release, frame rate, axis and unit. Never 0. */
uint64_t motes_stamp_of(const motes_shot *shot);

/* A frame that an index may list ends with its stamp, as an XML comment. A shard's footer serves
 * instead. So jobs that keep no manifest can still tell each other's frames from leftovers. */
void motes_stamp_write(motes_frame_job *job);

/* 0 if the file has none, as when another program has saved it. */
uint64_t motes_stamp_read(const char *path, bool is_shard);

/* Whether the file holds something, and is neither laid out as we would nor a frame that a crash
 * has damaged.
 */
bool motes_is_users_file(const motes_format *format, const char *path);

#endif
