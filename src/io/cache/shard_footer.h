/* A shard's frame ends with a footer: its shot, where its tables are, and how many particles each
 * emitter has. With that, shards are joined in the order of a whole frame, and no format is parsed.
 *
 * The footer is an XML comment of hexadecimal digits, which suits VTK. PLY declares it as an
 * element, and readers of the other formats stop before it. */
#ifndef MOTES_IO_CACHE_SHARD_FOOTER_H
#define MOTES_IO_CACHE_SHARD_FOOTER_H

#include "io/cache/format.h"

enum {
    MOTES_FOOTER_MAX_EMITTERS = 16000,
    MOTES_FOOTER_MAX_SIZE = 256 * 1024
};

typedef struct motes_footer {
    motes_shot shot;
    motes_part part;
} motes_footer;

/* In bytes. 0 for a frame that is no shard. */
size_t motes_footer_size(const motes_shot *shot);

motes_status motes_footer_write(motes_frame_job *job);

/* Reads the footer that `tail` ends with. Release `counts`, one an emitter, with free().
 * Errors: MEMORY, FORMAT. */
motes_status motes_footer_read(const char *path, const char *tail, size_t size,
                               motes_footer *footer, uint64_t **counts);

#endif
