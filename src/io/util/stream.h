/* Bytes on their way to an output, perhaps through gzip. After a failure it does nothing, so that
 * a format can write many small pieces and look at `status` once. */
#ifndef MOTES_IO_UTIL_STREAM_H
#define MOTES_IO_UTIL_STREAM_H

#include "io/util/output.h"

enum {
    MOTES_STREAM_ROOM = 256 * 1024
};

/* It must not move once it has begun. */
typedef struct motes_stream {
    motes_output *output;
    struct motes_deflater *deflater; /* null for plain bytes */
    uint64_t offset;                 /* before compression */
    motes_status status;
    char *memory, *filling, *sending; /* the last two are its halves, or both all of it */
    size_t piece, held, sending_size;
    struct motes_writer_thread *writer; /* null until it is needed */
} motes_stream;

/* With `overlap`, a second thread compresses and writes each piece while the next is being made. */
void motes_stream_begin(motes_stream *stream, motes_output *output, bool gzip, bool overlap);

/* Must follow every begin. Returns the first failure, of which `status` may be one. */
motes_status motes_stream_end(motes_stream *stream, motes_status status);

/* Where up to MOTES_STREAM_ROOM bytes may be built, and then added. Only while `status` is OK. */
static inline char *motes_stream_room(const motes_stream *stream) {
    return stream->filling + stream->held;
}
void motes_stream_add(motes_stream *stream, size_t size);

/* A hint that this many more bytes will follow. */
void motes_stream_expect(motes_stream *stream, uint64_t size);

/* Replaces bytes that were put earlier, in a plain file that can seek. */
void motes_stream_patch(motes_stream *stream, uint64_t offset, const void *bytes, size_t size);

void motes_stream_put(motes_stream *stream, const void *bytes, size_t size);
void motes_stream_text(motes_stream *stream, const char *format, ...) MOTES_PRINTF(2, 3);

/* In digits that read back the same, and with a point whatever the locale. */
void motes_stream_real(motes_stream *stream, double value);

/* The low `size` bytes of `value`. */
void motes_stream_little(motes_stream *stream, uint64_t value, size_t size);
void motes_stream_big(motes_stream *stream, uint64_t value, size_t size);

#endif
