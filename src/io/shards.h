/* Joins the shards of a frame into the very bytes that an unsharded run writes. */
#ifndef MOTES_IO_SHARDS_H
#define MOTES_IO_SHARDS_H

#include "io/format.h"

/* Reads the shards' files that `pattern` and `frame` name, and writes `path`. Set the job's def and
 * format first; it gets the shot and the count of particles. The def gives the shard count.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND, IO, FORMAT, STATE when cancelled. */
motes_status motes_shards_merge(motes_frame_job *job, const char *pattern, int32_t frame,
                                const char *path);

/* Writes table `number` of the job from those of its shards. */
motes_status motes_shards_write_table(motes_frame_job *job, uint32_t number, size_t row_size,
                                      bool has_ids);

#endif
