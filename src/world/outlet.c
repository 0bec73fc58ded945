#include "world/outlet.h"

void motes_outlet_open(motes_outlet *outlet, const motes_kernels *kernels, void *to) {
    outlet->kernels = kernels;
    outlet->to = to;
    outlet->held = 0;
}

void motes_outlet_send(motes_outlet *outlet, size_t size) {
    size_t held = outlet->held + size;
    size_t head =
        (MOTES_STREAM_LINE - (uintptr_t)outlet->to % MOTES_STREAM_LINE) % MOTES_STREAM_LINE;
    outlet->held = held;
    if (held < MOTES_STREAM_LINE) {
        return;
    }
    if (head > 0) {
        memcpy(outlet->to, outlet->bytes, head);
    }
    size_t lines = (held - head) / MOTES_STREAM_LINE, sent = head + lines * MOTES_STREAM_LINE;
    outlet->kernels->stream(outlet->to + head, outlet->bytes + head, lines);
    outlet->to += sent;
    outlet->held = held - sent;
    memmove(outlet->bytes, outlet->bytes + sent, outlet->held);
}

static void send_rest(motes_outlet *outlet) {
    if (outlet->held > 0) {
        memcpy(outlet->to, outlet->bytes, outlet->held);
        outlet->to += outlet->held;
        outlet->held = 0;
    }
}

char *motes_outlet_bypass(motes_outlet *outlet, size_t size) {
    if (((uintptr_t)outlet->to + outlet->held) % MOTES_STREAM_UNIT != 0) {
        return NULL;
    }
    send_rest(outlet);
    outlet->to += size;
    return outlet->to - size;
}

void motes_outlet_close(motes_outlet *outlet) {
    send_rest(outlet);
    outlet->kernels->end_stream();
}
