#include "persist/bytes.h"

#include "base/mix.h"

#include <string.h>

enum {
    STRIPE = 4 * sizeof(uint64_t)
};

static uint64_t stir(uint64_t sum, const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    sum = (sum + word + 1) * MOTES_SNAPSHOT_MULTIPLIER;
    return sum ^ sum >> 32;
}

/* Four sums side by side, so that their multiplies overlap. Only the last call may end within a
 * stripe, which is filled up with zeros. */
static void add_to_sums(uint64_t sums[4], const char *bytes, size_t size) {
    uint64_t a = sums[0], b = sums[1], c = sums[2], d = sums[3];
    char last[STRIPE] = {0};
    for (size_t at = 0; at < size; at += STRIPE) {
        const char *stripe = size - at < STRIPE ? memcpy(last, bytes + at, size - at) : bytes + at;
        a = stir(a, stripe);
        b = stir(b, stripe + 8);
        c = stir(c, stripe + 16);
        d = stir(d, stripe + 24);
    }
    memcpy(sums, (uint64_t[4]){a, b, c, d}, STRIPE);
}

static uint64_t checksum_of(const uint64_t sums[4]) {
    uint64_t checksum = 0;
    for (int lane = 0; lane < 4; lane++) {
        checksum = motes_mix64(checksum + sums[lane]);
    }
    return checksum;
}

uint64_t motes_snapshot_checksum(const void *bytes, size_t size) {
    uint64_t sums[4] = {0};
    add_to_sums(sums, bytes, size);
    return checksum_of(sums);
}

static void flush(motes_byte_writer *out) {
    add_to_sums(out->sums, out->chunk, out->held);
    if (!out->sink.write) {
        out->chunk += out->held;
    } else if (!out->failed && out->held > 0) {
        out->failed = out->sink.write(out->sink.user, out->chunk, out->held) != 0;
    }
    out->held = 0;
}

void motes_put(motes_byte_writer *out, const void *bytes, size_t size) {
    out->size += size;
    for (const char *next = bytes; out->chunk && size > 0;) {
        size_t part = size < MOTES_CHUNK_SIZE - out->held ? size : MOTES_CHUNK_SIZE - out->held;
        memcpy(out->chunk + out->held, next, part);
        out->held += part;
        next += part;
        size -= part;
        if (out->held == MOTES_CHUNK_SIZE) {
            flush(out);
        }
    }
}

void motes_put_fields(motes_byte_writer *out, const motes_property *table, const void *record) {
    char fields[MOTES_MOST_ENCODED];
    motes_put(out, fields, (size_t)(motes_encode_fields(fields, table, record) - fields));
}

void motes_put_layout(motes_byte_writer *out, const motes_property *table, size_t stride,
                      int start) {
    char layout[MOTES_MOST_ENCODED];
    motes_put(out, layout, (size_t)(motes_encode_layout(layout, table, stride, start) - layout));
}

static uint64_t size_of(motes_section_body *body, const void *subject) {
    motes_byte_writer counter = {0};
    body(&counter, subject);
    return counter.size;
}

void motes_put_section(motes_byte_writer *out, motes_section_tag tag, motes_section_body *body,
                       const void *subject) {
    motes_section_header header = {tag, out->chunk ? size_of(body, subject) : 0};
    motes_put(out, &header, sizeof header);
    body(out, subject);
}

uint64_t motes_sealed_size(motes_section_body *body, const void *subject) {
    return sizeof(motes_snapshot_header) + size_of(body, subject) + sizeof(uint64_t);
}

void motes_put_sealed(motes_byte_writer *out, motes_section_body *body, const void *subject) {
    motes_snapshot_header header = {.version = MOTES_SNAPSHOT_VERSION,
                                    .size = motes_sealed_size(body, subject)};
    memcpy(header.magic, MOTES_SNAPSHOT_MAGIC, sizeof header.magic);
    motes_put(out, &header, sizeof header);
    body(out, subject);
    flush(out);
    uint64_t checksum = checksum_of(out->sums);
    motes_put(out, &checksum, sizeof checksum);
    flush(out);
}

motes_status motes_unseal(const void *bytes, size_t size, motes_bytes *body, uint64_t *version) {
    motes_snapshot_header header = {0};
    uint64_t checksum;
    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
    if (memcmp(header.magic, MOTES_SNAPSHOT_MAGIC, sizeof header.magic) != 0) {
        return motes_error_set(MOTES_ERROR_FORMAT, "this is not a motes snapshot");
    }
    if (size < sizeof header + sizeof checksum || size != header.size) {
        return motes_error_set(
            MOTES_ERROR_FORMAT,
            "the snapshot is cut short or damaged: it has %zu bytes, and its header says %llu",
            size, (unsigned long long)header.size);
    }
    size -= sizeof checksum;
    memcpy(&checksum, (const char *)bytes + size, sizeof checksum);
    if (checksum != motes_snapshot_checksum(bytes, size) || header.version == 0) {
        return motes_error_set(MOTES_ERROR_FORMAT,
                               "the snapshot is damaged: its checksum or header is wrong");
    }
    if (header.version > MOTES_SNAPSHOT_VERSION) {
        return motes_error_set(
            MOTES_ERROR_UNSUPPORTED, "the snapshot has version %llu, and motes %s reads up to %d",
            (unsigned long long)header.version, motes_version(), MOTES_SNAPSHOT_VERSION);
    }
    *version = header.version;
    *body = (motes_bytes){(const char *)bytes + sizeof header, size - sizeof header};
    return MOTES_OK;
}

motes_status motes_take_state(motes_bytes *from, const motes_property *table, void *record) {
    MOTES_TRY(motes_take_fields(from, table, record));
    return motes_check_properties("state", table, record);
}

static uint64_t next_tag(const motes_bytes *from) {
    motes_section_header header = {0};
    memcpy(&header, from->at, from->left < sizeof header ? 0 : sizeof header);
    return header.tag;
}

bool motes_next_is(const motes_bytes *from, motes_section_tag tag) {
    return next_tag(from) == (uint64_t)tag;
}

static motes_status refuse_if_later(const motes_bytes *from) {
    const uint64_t tag = next_tag(from);
    return tag >= MOTES_SECTION_TAGS && tag <= UINT16_MAX ? motes_refuse_later("section", tag)
                                                          : MOTES_OK;
}

motes_status motes_take_section(motes_bytes *from, motes_section_tag tag, motes_bytes *body) {
    motes_section_header header;
    if (!motes_next_is(from, tag)) {
        MOTES_TRY(refuse_if_later(from));
        return motes_error_set(MOTES_ERROR_FORMAT, "a section with tag %d is missing", (int)tag);
    }
    MOTES_TRY(motes_take(from, &header, sizeof header));
    return motes_take_span(from, header.size, body);
}

motes_status motes_take_end(const motes_bytes *from) {
    MOTES_TRY(refuse_if_later(from));
    return from->left == 0
               ? MOTES_OK
               : motes_error_set(MOTES_ERROR_FORMAT, "%zu bytes are out of place", from->left);
}
