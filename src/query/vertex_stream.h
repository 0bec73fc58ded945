/* Sends bytes on to memory that may be write-combined: in order, and in whole cache lines. */
#ifndef MOTES_QUERY_VERTEX_STREAM_H
#define MOTES_QUERY_VERTEX_STREAM_H

#include "kernels/kernels.h"

#include <motes/export.h>

enum {
    MOTES_VERTEX_STREAM_CAPACITY = MOTES_BATCH * MOTES_MAX_VERTEX_SIZE
};

typedef struct motes_vertex_stream {
    const motes_kernels *kernels;
    char *to;
    size_t held; /* less than a line, between calls */
    char bytes[MOTES_STREAM_LINE + MOTES_VERTEX_STREAM_CAPACITY];
} motes_vertex_stream;

void motes_vertex_stream_open(motes_vertex_stream *stream, const motes_kernels *kernels, void *to);

/* Where to put up to MOTES_VERTEX_STREAM_CAPACITY bytes for motes_vertex_stream_send. */
static inline char *motes_vertex_stream_buffer(motes_vertex_stream *stream) {
    return stream->bytes + stream->held;
}

/* Adds the `size` bytes that the caller has put in the buffer, and sends the lines that are
 * whole. */
void motes_vertex_stream_send(motes_vertex_stream *stream, size_t size);

/* Where the caller may stream the next `size` bytes itself, or null if that place is misaligned. */
char *motes_vertex_stream_bypass(motes_vertex_stream *stream, size_t size);

/* Sends the rest, and orders the streaming stores before any that follow. */
void motes_vertex_stream_close(motes_vertex_stream *stream);

#endif
