#include "fuzz/seals.h"
#include "fuzz/sandbox.h"
#include "io/cache/shard_footer.h"
#include "persist/bytes.h"
#include "world/log/format.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

void seal_snapshot(char *bytes, size_t size) {
    motes_snapshot_header header;
    if (size >= sizeof header + sizeof(uint64_t) && bytes[0] == MOTES_SNAPSHOT_MAGIC[0]) {
        memcpy(&header, bytes, sizeof header);
        memcpy(header.magic, MOTES_SNAPSHOT_MAGIC, sizeof header.magic);
        header.version = header.version == 1 ? 1 : MOTES_SNAPSHOT_VERSION;
        header.size = size;
        memcpy(bytes, &header, sizeof header);
        const uint64_t checksum = motes_snapshot_checksum(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
}

static uint32_t crc_of(const char *bytes, size_t size) {
    return (uint32_t)crc32_z(0, (const Bytef *)bytes, size);
}

static void put_word(char *at, uint32_t word) {
    memcpy(at, &word, sizeof word);
}

void seal_checkpoint(char *bytes, size_t size, uint64_t fingerprint) {
    enum {
        AT_CHECKSUM = 20,
        AT_FINGERPRINT = 24,
        HEADER = 40
    };
    if (size >= HEADER + 4) {
        const uint64_t rest[] = {fingerprint, size - HEADER - 4};
        memcpy(bytes + AT_FINGERPRINT, rest, sizeof rest);
        put_word(bytes + AT_CHECKSUM, 0);
        put_word(bytes + AT_CHECKSUM, crc_of(bytes, HEADER));
        seal_snapshot(bytes + HEADER, size - HEADER - 4);
        put_word(bytes + size - 4, crc_of(bytes + HEADER, size - HEADER - 4));
    }
}

static void shorten_seconds(char *def, size_t size, size_t at) {
    double seconds;
    if (size >= at + sizeof seconds) {
        memcpy(&seconds, def + at, sizeof seconds);
        seconds = seconds > 0.02 && seconds <= 3600 ? 0.02 : seconds;
        memcpy(def + at, &seconds, sizeof seconds);
    }
}

static void shorten_prewarm(char *def, size_t size, uint32_t version) {
    enum {
        AT_IN_VERSION_1 = 144,
        NUMBER = 18
    };
    if (version == 1) {
        shorten_seconds(def, size, AT_IN_VERSION_1);
        return;
    }
    motes_tag tag;
    for (size_t at = 0; at + sizeof tag <= size; at += sizeof tag + tag.size) {
        memcpy(&tag, def + at, sizeof tag);
        if (tag.number == NUMBER) {
            shorten_seconds(def, size, at + sizeof tag);
        }
    }
}

void seal_replay(char *bytes, size_t size) {
    uint32_t version = 0;
    motes_log_header header;
    for (size_t at = MOTES_LOG_MAGIC_SIZE; at + sizeof header + 4 <= size;) {
        memcpy(&header, bytes + at, sizeof header);
        if (header.size > size - at - sizeof header - 4) {
            return;
        }
        char *body = bytes + at + sizeof header;
        if (at == MOTES_LOG_MAGIC_SIZE) {
            version = header.detail;
        } else if (header.type == MOTES_LOG_RESTORE) {
            seal_snapshot(body, header.size);
        } else if (header.type == MOTES_LOG_DEFINE && header.detail == MOTES_EMITTERS) {
            shorten_prewarm(body, header.size, version);
        }
        put_word(body + header.size, motes_log_checksum(MOTES_LOG_CHECKSUM_START, bytes + at,
                                                        sizeof header + header.size));
        at += sizeof header + header.size + 4;
    }
}

static void from_hex(const char *text, size_t size, void *bytes) {
    for (size_t i = 0; i < size; i++) {
        ((char *)bytes)[i] = (char)strtol((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    }
}

void seal_shard(char *bytes, size_t size) {
    const size_t after = 8 + strlen(" motes shard 1 -->\n");
    motes_footer footer;
    if (size < after + 2 * sizeof footer) {
        return;
    }
    char *end = bytes + size - after;
    from_hex(end - 2 * sizeof footer, sizeof footer, &footer);
    const size_t summed = sizeof footer + sizeof(uint64_t) * footer.shot.emitter_count;
    if (2 * summed <= size - after) {
        char *plain = malloc(summed), digits[9];
        EXPECT(plain);
        from_hex(end - 2 * summed, summed, plain);
        (void)snprintf(digits, sizeof digits, "%08x", htonl(crc_of(plain, summed)));
        memcpy(end, digits, 8);
        free(plain);
    }
}

void seal_png(char *bytes, size_t size) {
    uint32_t length;
    for (size_t at = 8; at + 12 <= size; at += 12 + (size_t)length) {
        memcpy(&length, bytes + at, sizeof length);
        length = ntohl(length);
        if (length > size - at - 12) {
            return;
        }
        put_word(bytes + at + 8 + length, htonl(crc_of(bytes + at + 4, 4 + (size_t)length)));
    }
}
