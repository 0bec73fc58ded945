/* Writing and reading a snapshot's sections. */
#ifndef MOTES_PERSIST_BYTES_H
#define MOTES_PERSIST_BYTES_H

#include "persist/format.h"

#include <motes/world.h>

enum {
    MOTES_CHUNK_SIZE = 32 * 1024 /* small enough to be checksummed while it is in the cache */
};

/* All zeros is a writer that only counts. */
typedef struct motes_byte_writer {
    uint64_t size;
    char *chunk; /* moves on through the caller's memory, unless there is a sink */
    size_t held;
    motes_sink sink;
    bool failed;
    uint64_t sums[4];
} motes_byte_writer;

typedef void motes_section_body(motes_byte_writer *out, const void *subject);

void motes_put(motes_byte_writer *out, const void *bytes, size_t size);
void motes_put_fields(motes_byte_writer *out, const motes_property *table, const void *record);
void motes_put_layout(motes_byte_writer *out, const motes_property *table, size_t stride,
                      int start);
void motes_put_section(motes_byte_writer *out, motes_section_tag tag, motes_section_body *body,
                       const void *subject);

/* The bytes of a whole snapshot with this body, and the writing of them. */
uint64_t motes_sealed_size(motes_section_body *body, const void *subject);
void motes_put_sealed(motes_byte_writer *out, motes_section_body *body, const void *subject);

uint64_t motes_snapshot_checksum(const void *bytes, size_t size);

/* Checks the header and checksum, and gives what lies between them. */
motes_status motes_unseal(const void *bytes, size_t size, motes_bytes *body, uint64_t *version);

/* Takes tagged fields, and checks them against the ranges in their table. */
motes_status motes_take_state(motes_bytes *from, const motes_property *table, void *record);
motes_status motes_take_section(motes_bytes *from, motes_section_tag tag, motes_bytes *body);
/* Fails if any bytes are left. */
motes_status motes_take_end(const motes_bytes *from);

bool motes_next_is(const motes_bytes *from, motes_section_tag tag);

#endif
