#include "query/vertex_stream.h"

void motes_vertex_stream_open(motes_vertex_stream *stream, const motes_kernels *kernels, void *to) {
    stream->kernels = kernels;
    stream->to = to;
    stream->held = 0;
}

void motes_vertex_stream_send(motes_vertex_stream *stream, size_t size) {
    size_t held = stream->held + size;
    size_t head =
        (MOTES_STREAM_LINE - (uintptr_t)stream->to % MOTES_STREAM_LINE) % MOTES_STREAM_LINE;
    stream->held = held;
    if (held < MOTES_STREAM_LINE) {
        return;
    }
    if (head > 0) {
        memcpy(stream->to, stream->bytes, head);
    }
    size_t lines = (held - head) / MOTES_STREAM_LINE, sent = head + lines * MOTES_STREAM_LINE;
    stream->kernels->stream(stream->to + head, stream->bytes + head, lines);
    stream->to += sent;
    stream->held = held - sent;
    memmove(stream->bytes, stream->bytes + sent, stream->held);
}

static void send_rest(motes_vertex_stream *stream) {
    if (stream->held > 0) {
        memcpy(stream->to, stream->bytes, stream->held);
        stream->to += stream->held;
        stream->held = 0;
    }
}

char *motes_vertex_stream_bypass(motes_vertex_stream *stream, size_t size) {
    if (((uintptr_t)stream->to + stream->held) % MOTES_STREAM_UNIT != 0) {
        return NULL;
    }
    send_rest(stream);
    stream->to += size;
    return stream->to - size;
}

void motes_vertex_stream_close(motes_vertex_stream *stream) {
    send_rest(stream);
    stream->kernels->end_stream();
}
