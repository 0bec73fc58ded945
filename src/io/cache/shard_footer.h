/* A shard's frame ends with a note: its shot, where its tables are, and how many particles each
 * emitter has. With that, shards are joined in the order of a whole frame, and no format is parsed.
 *
 * The note is an XML comment of hexadecimal digits, which suits VTK. PLY declares it as an element,
 * and readers of the other formats stop before it. */
#ifndef MOTES_IO_CACHE_SHARD_FOOTER_H
#define MOTES_IO_CACHE_SHARD_FOOTER_H

#include "io/cache/format.h"

enum {
    MOTES_NOTE_MAX_EMITTERS = 16000,
    MOTES_NOTE_MAX_SIZE = 256 * 1024
};

typedef struct motes_note {
    motes_shot shot;
    motes_part part;
} motes_note;

/* In bytes. 0 for a frame that is no shard. */
size_t motes_note_size(const motes_shot *shot);

motes_status motes_note_write(motes_frame_job *job);

/* Reads the note that `tail` ends with. Release `counts`, one an emitter, with free().
 * Errors: MEMORY, FORMAT. */
motes_status motes_note_read(const char *path, const char *tail, size_t size, motes_note *note,
                             uint64_t **counts);

#endif
