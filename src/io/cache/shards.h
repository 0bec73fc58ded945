/* Joins the shards of a frame into the very bytes that an unsharded run writes. */
#ifndef MOTES_IO_CACHE_SHARDS_H
#define MOTES_IO_CACHE_SHARDS_H

#include "io/cache/format.h"

/* Reads the shards' files that `pattern` and `frame` name, and writes `path`. Set the job's def and
 * format first; it gets the shot and the count of particles. The def gives the shard count.
 * If the job has a shot already, the frame must be from that one.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, IO, FORMAT, STATE when cancelled. */
motes_status motes_shards_merge(motes_frame_job *job, const char *pattern, int32_t frame,
                                const char *path);

/* Only reads the frame's shot, which all its shards must agree on. */
motes_status motes_shards_inspect(const char *pattern, uint32_t count, int32_t frame,
                                  motes_shot *shot);

/* What tells two shots apart, in words, or null. The frames may be at different times. */
const char *motes_shot_difference(const motes_shot *a, const motes_shot *b);

#endif
