#include "io/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD
};

motes_status motes_cannot_read(const char *path) {
    int cause = errno;
    motes_error_set(MOTES_ERROR_IO, "cannot read %s: %s", path, strerror(cause));
    if (cause == ENOENT || cause == ENOTDIR) {
        return MOTES_ERROR_NOT_FOUND;
    }
    return cause == EISDIR ? MOTES_ERROR_FORMAT : MOTES_ERROR_IO;
}

static motes_status too_large(const char *path, size_t limit_mib) {
    return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file is over the limit of %zu MiB", path,
                      limit_mib);
}

motes_status motes_read_stream(FILE *file, const char *path, size_t limit_mib, motes_bytes *bytes) {
    const size_t limit = limit_mib << 20;
    struct stat about;
    const bool is_sized = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode);
    if (is_sized && (uint64_t)about.st_size > limit) {
        return too_large(path, limit_mib);
    }
    /* A byte more than it holds, so that the first read meets its end. */
    const size_t expected = is_sized ? (size_t)about.st_size + 1 : 4096;
    for (size_t capacity = expected;; capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity) {
        char *grown = realloc(bytes->data, capacity + 1);
        if (!grown) {
            return MOTES_FAIL_MEMORY(path);
        }
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
        grown[bytes->size] = '\0';
        if (ferror(file)) {
            return motes_cannot_read(path);
        }
        if (bytes->size > limit) {
            return too_large(path, limit_mib);
        }
        if (bytes->size < capacity) {
            return MOTES_OK;
        }
    }
}

motes_status motes_read_file(const char *path, size_t limit_mib, motes_bytes *bytes) {
    *bytes = (motes_bytes){0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        return motes_cannot_read(path);
    }
    motes_status status = motes_read_stream(file, path, limit_mib, bytes);
    (void)fclose(file);
    if (status != MOTES_OK) {
        free(bytes->data);
        *bytes = (motes_bytes){0};
    }
    return status;
}

/* Each decoder returns the bytes that it used. */
typedef size_t decoder(const unsigned char *at, size_t left, uint32_t *code);

static bool is_surrogate(uint32_t code) {
    return code >= 0xD800 && code <= 0xDFFF;
}

/* Returns 0 for a malformed character. The zero byte after the text stops it from overrunning. */
static size_t decode_utf8(const unsigned char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = at[0];
    if (at[0] < 0x80) {
        return 1;
    }
    if (at[0] < 0xC0 || at[0] > 0xF4) {
        return 0;
    }
    size_t length = 2 + (size_t)(at[0] >= 0xE0) + (size_t)(at[0] >= 0xF0);
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (at[i] & 0x3FU);
    }
    return *code < least[length] || *code > 0x10FFFF || is_surrogate(*code) ? 0 : length;
}

size_t motes_utf8_length(const char *text) {
    uint32_t code;
    return decode_utf8((const unsigned char *)text, &code);
}

static size_t decode_bytes(const unsigned char *at, size_t left, uint32_t *code) {
    (void)left;
    size_t length = decode_utf8(at, code);
    if (length == 0) {
        *code = at[0] >= 0xA0 ? at[0] : REPLACEMENT;
    }
    return length ? length : 1;
}

static size_t decode_utf16(const unsigned char *at, size_t left, int high, uint32_t *code) {
    *code = (uint32_t)at[high] << 8 | at[1 - high];
    if (!is_surrogate(*code)) {
        return 2;
    }
    if (*code < 0xDC00 && left >= 4 && (at[2 + high] & 0xFC) == 0xDC) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (at[2 + high] & 3U) << 8 | at[3 - high]);
        return 4;
    }
    *code = REPLACEMENT;
    return 2;
}

static size_t decode_utf16_little(const unsigned char *at, size_t left, uint32_t *code) {
    return decode_utf16(at, left, 1, code);
}

static size_t decode_utf16_big(const unsigned char *at, size_t left, uint32_t *code) {
    return decode_utf16(at, left, 0, code);
}

/* With no byte-order mark, UTF-16 shows in the zero half of its first character. */
static decoder *pick_decoder(const unsigned char *at, size_t size) {
    if (size >= 2 && ((at[0] == 0xFF && at[1] == 0xFE) || at[1] == 0)) {
        return decode_utf16_little;
    }
    if (size >= 2 && ((at[0] == 0xFE && at[1] == 0xFF) || at[0] == 0)) {
        return decode_utf16_big;
    }
    return decode_bytes;
}

size_t motes_encode_utf8(uint32_t code, char *out) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1 + (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code > 0xFFFF);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3F));
    }
    out[0] = (char)(lead[length] | code);
    return length;
}

static motes_status convert(const char *path, const motes_bytes *raw, motes_bytes *text) {
    const unsigned char *bytes = (const unsigned char *)raw->data;
    decoder *decode = pick_decoder(bytes, raw->size);
    uint32_t code = 0;
    for (size_t at = 0; at < raw->size;) {
        bool after_return = code == '\r';
        at += decode(bytes + at, raw->size - at, &code);
        if (code == 0) {
            return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: this is not a text file in UTF-8 or UTF-16",
                              path);
        }
        if (code != BYTE_ORDER_MARK && !(after_return && code == '\n')) {
            text->size += motes_encode_utf8(code == '\r' ? '\n' : code, text->data + text->size);
        }
    }
    text->data[text->size] = '\0';
    return MOTES_OK;
}

motes_status motes_decode_text(const char *path, const motes_bytes *raw, motes_bytes *text) {
    motes_bytes converted = {malloc(3 * raw->size + 1), 0};
    motes_status status = converted.data ? convert(path, raw, &converted) : MOTES_FAIL_MEMORY(path);
    if (status != MOTES_OK) {
        free(converted.data);
        return status;
    }
    *text = converted;
    return MOTES_OK;
}

/* Such text is the same once decoded. */
static bool is_plain_ascii(const motes_bytes *raw) {
    unsigned char unusual = 0;
    for (size_t i = 0; i < raw->size; i++) {
        const unsigned char byte = (unsigned char)raw->data[i];
        unusual |= (byte == 0) | (byte == '\r') | (byte >= 0x80);
    }
    return !unusual;
}

motes_status motes_read_text(const char *path, size_t limit_mib, motes_bytes *text) {
    motes_bytes raw;
    MOTES_TRY(motes_read_file(path, limit_mib, &raw));
    if (is_plain_ascii(&raw)) {
        *text = raw;
        return MOTES_OK;
    }
    motes_status status = motes_decode_text(path, &raw, text);
    free(raw.data);
    return status;
}
