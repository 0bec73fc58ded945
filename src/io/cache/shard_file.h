/* Reading back the frame that one shard wrote. */
#ifndef MOTES_IO_CACHE_SHARD_FILE_H
#define MOTES_IO_CACHE_SHARD_FILE_H

#include "io/cache/shard_footer.h"

/* Zero it to begin, and close it whether or not it opened. */
typedef struct motes_shard_file {
    char path[MOTES_PATH_SIZE];
    struct gzFile_s *file; /* zlib reads plain files too */
    uint64_t size;         /* once decompressed */
    motes_footer footer;
    uint64_t *counts; /* of each emitter's particles */
    uint64_t particles;
} motes_shard_file;

/* Opens file->path and reads its footer. Errors: MEMORY, NOT_FOUND, IO, FORMAT. */
motes_status motes_shard_file_open(motes_shard_file *file);
void motes_shard_file_close(motes_shard_file *file);

/* Errors: IO, FORMAT. */
motes_status motes_shard_file_read(motes_shard_file *file, uint64_t offset, void *bytes,
                                   size_t size);

#endif
