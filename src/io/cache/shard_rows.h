/* Merges the rows of a frame's shards into the order of a whole frame: by emitter, then by id. */
#ifndef MOTES_IO_CACHE_SHARD_ROWS_H
#define MOTES_IO_CACHE_SHARD_ROWS_H

#include "io/cache/shard_file.h"

typedef struct motes_shards {
    uint32_t count;
    motes_shard_file *files;
} motes_shards;

/* Writes table `number` of the job from those of its shards. */
motes_status motes_shards_write_table(motes_frame_job *job, uint32_t number, size_t row_size,
                                      bool has_ids);

#endif
