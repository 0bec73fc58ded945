#include "io/gunzip.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW = MAX_WBITS + 16,
    BEST_RATIO = 1032, /* that deflate can reach */
    PIECE = 1 << 16,
    /* A bomb shows itself early: past the first of these, real points never shrink by the second.
     */
    FREE_MIB = 32,
    MAX_RATIO = 200
};

typedef struct motes_inflater {
    z_stream zlib;
    const unsigned char *start, *end; /* of the input */
    uint64_t most;                    /* that it could give */
    char *buffer;
    size_t capacity;
    bool finished;
} motes_inflater;

static bool is_gzip(const unsigned char *at, const unsigned char *end) {
    return end - at >= 2 && at[0] == 0x1F && at[1] == 0x8B;
}

motes_status motes_gunzip_open(motes_gunzip *source, const char *path, const motes_bytes *file,
                               size_t limit_mib) {
    const unsigned char *start = (const unsigned char *)file->data;
    *source = (motes_gunzip){file->data, file->size, path, limit_mib, NULL};
    if (!is_gzip(start, start + file->size)) {
        return MOTES_OK;
    }
    source->size = 0;
    motes_inflater *inflater = source->inflater = calloc(1, sizeof *inflater);
    if (!inflater || inflateInit2(&inflater->zlib, GZIP_WINDOW) != Z_OK) {
        return MOTES_FAIL_MEMORY(path);
    }
    inflater->start = inflater->zlib.next_in = start;
    inflater->end = start + file->size;
    inflater->most = (uint64_t)file->size * BEST_RATIO;
    return MOTES_OK;
}

void motes_gunzip_close(motes_gunzip *source) {
    if (source->inflater) {
        (void)inflateEnd(&source->inflater->zlib);
        free(source->inflater->buffer);
        free(source->inflater);
    }
}

/* Gives up to PIECE bytes, and adds their number to `size`. */
static motes_status inflate_piece(const motes_gunzip *source, char *piece, size_t *size) {
    motes_inflater *inflater = source->inflater;
    z_stream *zlib = &inflater->zlib;
    const size_t left = (size_t)(inflater->end - zlib->next_in);
    zlib->avail_in = left < PIECE ? (uInt)left : PIECE;
    zlib->next_out = (unsigned char *)piece;
    zlib->avail_out = PIECE;
    const int result = inflate(zlib, Z_NO_FLUSH);
    *size += PIECE - zlib->avail_out;
    if (result == Z_STREAM_END) { /* parallel compressors write several members */
        inflater->finished = !is_gzip(zlib->next_in, inflater->end);
        (void)inflateReset(zlib);
    } else if (result != Z_OK) {
        return result == Z_MEM_ERROR
                   ? MOTES_FAIL_MEMORY(source->path)
                   : MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the gzip data is damaged or cut short",
                                source->path);
    }
    const uint64_t taken = (uint64_t)(zlib->next_in - inflater->start);
    if (*size > ((uint64_t)FREE_MIB << 20) + taken * MAX_RATIO) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s: it decompresses to over the limit of %d times its size; if it is "
                          "sound, gunzip it first",
                          source->path, MAX_RATIO);
    }
    return MOTES_OK;
}

static motes_status check_limit(const motes_gunzip *source, uint64_t size) {
    if (size > (uint64_t)source->limit_mib << 20) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s: once decompressed, the file is over the limit of %zu MiB",
                          source->path, source->limit_mib);
    }
    return MOTES_OK;
}

motes_status motes_gunzip_reach(motes_gunzip *source, uint64_t wanted) {
    motes_inflater *inflater = source->inflater;
    if (!inflater || wanted > inflater->most) {
        return MOTES_OK;
    }
    MOTES_TRY(check_limit(source, wanted));
    while (source->size < wanted && !inflater->finished) {
        if (inflater->capacity - source->size < PIECE) {
            const size_t capacity =
                PIECE + (wanted / 2 < source->size ? (size_t)wanted : 2 * source->size);
            char *grown = realloc(inflater->buffer, capacity);
            if (!grown) {
                return MOTES_FAIL_MEMORY(source->path);
            }
            source->data = inflater->buffer = grown;
            inflater->capacity = capacity;
        }
        MOTES_TRY(inflate_piece(source, inflater->buffer + source->size, &source->size));
    }
    return MOTES_OK;
}

motes_status motes_gunzip_verify(motes_gunzip *source) {
    char piece[PIECE];
    for (size_t size = source->size; source->inflater && !source->inflater->finished;) {
        MOTES_TRY(inflate_piece(source, piece, &size));
        MOTES_TRY(check_limit(source, size));
    }
    return MOTES_OK;
}
