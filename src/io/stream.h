/* Bytes on their way to an output, perhaps through gzip. After a failure it does nothing, so that
 * a format can write many small pieces and look at `status` once. */
#ifndef MOTES_IO_STREAM_H
#define MOTES_IO_STREAM_H

#include "io/output.h"

typedef struct motes_stream {
    motes_output *output;
    struct motes_deflater *deflater; /* null for plain bytes */
    uint64_t offset;                 /* before compression */
    motes_status status;
} motes_stream;

motes_stream motes_stream_begin(motes_output *output, bool gzip);

/* Must follow every begin. Returns the first failure, of which `status` may be one. */
motes_status motes_stream_end(motes_stream *stream, motes_status status);

void motes_stream_put(motes_stream *stream, const void *bytes, size_t size);
void motes_stream_text(motes_stream *stream, const char *format, ...) MOTES_PRINTF(2, 3);

/* In digits that read back the same, and with a point whatever the locale. */
void motes_stream_real(motes_stream *stream, double value);

/* The low `size` bytes of `value`. */
void motes_stream_little(motes_stream *stream, uint64_t value, size_t size);
void motes_stream_big(motes_stream *stream, uint64_t value, size_t size);

#endif
