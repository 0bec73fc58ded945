/* Sends bytes on to memory that may be write-combined: in order, and in whole cache lines. */
#ifndef MOTES_WORLD_OUTLET_H
#define MOTES_WORLD_OUTLET_H

#include "kernels/kernels.h"

#include <motes/export.h>

enum {
    MOTES_OUTLET_ROOM = MOTES_BATCH * MOTES_MAX_VERTEX_SIZE
};

typedef struct motes_outlet {
    const motes_kernels *kernels;
    char *to;
    size_t held; /* less than a line, between calls */
    char bytes[MOTES_STREAM_LINE + MOTES_OUTLET_ROOM];
} motes_outlet;

void motes_outlet_open(motes_outlet *outlet, const motes_kernels *kernels, void *to);

/* Where to put up to MOTES_OUTLET_ROOM bytes for motes_outlet_send. */
static inline char *motes_outlet_room(motes_outlet *outlet) {
    return outlet->bytes + outlet->held;
}

void motes_outlet_send(motes_outlet *outlet, size_t size);

/* Where the caller may stream the next `size` bytes itself, or null if that place is misaligned. */
char *motes_outlet_bypass(motes_outlet *outlet, size_t size);

void motes_outlet_close(motes_outlet *outlet);

#endif
