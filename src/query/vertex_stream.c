#include "query/vertex_stream.h"

void motes_vertex_stream_open(motes_vertex_stream *vertex_stream, const motes_kernels *kernels,
                              void *to) {
    vertex_stream->kernels = kernels;
    vertex_stream->to = to;
    vertex_stream->held = 0;
}

void motes_vertex_stream_send(motes_vertex_stream *vertex_stream, size_t size) {
    size_t held = vertex_stream->held + size;
    size_t head =
        (MOTES_STREAM_LINE - (uintptr_t)vertex_stream->to % MOTES_STREAM_LINE) % MOTES_STREAM_LINE;
    vertex_stream->held = held;
    if (held < MOTES_STREAM_LINE) {
        return;
    }
    if (head > 0) {
        memcpy(vertex_stream->to, vertex_stream->bytes, head);
    }
    size_t lines = (held - head) / MOTES_STREAM_LINE, sent = head + lines * MOTES_STREAM_LINE;
    vertex_stream->kernels->stream(vertex_stream->to + head, vertex_stream->bytes + head, lines);
    vertex_stream->to += sent;
    vertex_stream->held = held - sent;
    memmove(vertex_stream->bytes, vertex_stream->bytes + sent, vertex_stream->held);
}

static void send_rest(motes_vertex_stream *vertex_stream) {
    if (vertex_stream->held > 0) {
        memcpy(vertex_stream->to, vertex_stream->bytes, vertex_stream->held);
        vertex_stream->to += vertex_stream->held;
        vertex_stream->held = 0;
    }
}

char *motes_vertex_stream_bypass(motes_vertex_stream *vertex_stream, size_t size) {
    if (((uintptr_t)vertex_stream->to + vertex_stream->held) % MOTES_STREAM_UNIT != 0) {
        return NULL;
    }
    send_rest(vertex_stream);
    vertex_stream->to += size;
    return vertex_stream->to - size;
}

void motes_vertex_stream_close(motes_vertex_stream *vertex_stream) {
    send_rest(vertex_stream);
    vertex_stream->kernels->end_stream();
}
