#include "io/stream.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Numbers are written as they lie in memory, which must be little-endian"
#endif

enum {
    GZIP_WINDOW = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
    UNKNOWN_SYSTEM = 255
};

typedef struct motes_deflater {
    z_stream zlib;
    gz_header header; /* with no time, name or system, so that the bytes repeat */
    unsigned char buffer[1 << 16];
} motes_deflater;

motes_stream motes_stream_begin(motes_output *output, bool gzip) {
    motes_stream stream = {.output = output};
    if (!gzip) {
        return stream;
    }
    /* The fastest level: floats barely shrink further at the others. */
    motes_deflater *deflater = calloc(1, sizeof *deflater);
    if (!deflater || deflateInit2(&deflater->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW,
                                  MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        free(deflater);
        stream.status = MOTES_FAIL_MEMORY(output->path);
        return stream;
    }
    deflater->header.os = UNKNOWN_SYSTEM;
    (void)deflateSetHeader(&deflater->zlib, &deflater->header);
    stream.deflater = deflater;
    return stream;
}

static motes_status compress_bytes(motes_stream *stream, const void *bytes, size_t size,
                                   int flush) {
    motes_deflater *deflater = stream->deflater;
    deflater->zlib.next_in = bytes;
    deflater->zlib.avail_in = (uInt)size;
    do {
        deflater->zlib.next_out = deflater->buffer;
        deflater->zlib.avail_out = sizeof deflater->buffer;
        (void)deflate(&deflater->zlib, flush); /* fails only on a stream that was never begun */
        MOTES_TRY(motes_output_write(stream->output, deflater->buffer,
                                     sizeof deflater->buffer - deflater->zlib.avail_out));
    } while (deflater->zlib.avail_out == 0);
    return MOTES_OK;
}

motes_status motes_stream_end(motes_stream *stream, motes_status status) {
    status = status == MOTES_OK ? stream->status : status;
    if (stream->deflater) {
        status = status == MOTES_OK ? compress_bytes(stream, NULL, 0, Z_FINISH) : status;
        (void)deflateEnd(&stream->deflater->zlib);
        free(stream->deflater);
        stream->deflater = NULL;
    }
    return status;
}

void motes_stream_put(motes_stream *stream, const void *bytes, size_t size) {
    if (stream->status == MOTES_OK) {
        stream->status = stream->deflater ? compress_bytes(stream, bytes, size, Z_NO_FLUSH)
                                          : motes_output_write(stream->output, bytes, size);
        stream->offset += size;
    }
}

void motes_stream_text(motes_stream *stream, const char *format, ...) {
    char text[MOTES_PATH_SIZE + 512]; /* no piece holds more than one path */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    motes_stream_put(stream, text, strlen(text));
}

void motes_stream_real(motes_stream *stream, double value) {
    char text[40];
    (void)snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value) {
        (void)snprintf(text, sizeof text, "%.17g", value);
    }
    static const char plain[] = "0123456789+-e";
    size_t whole = strspn(text, plain), mark = strcspn(text + whole, plain);
    motes_stream_text(stream, "%.*s%s%s", (int)whole, text, mark ? "." : "", text + whole + mark);
}

void motes_stream_little(motes_stream *stream, uint64_t value, size_t size) {
    motes_stream_put(stream, &value, size);
}

void motes_stream_big(motes_stream *stream, uint64_t value, size_t size) {
    while (size-- > 0) {
        motes_stream_little(stream, value >> 8 * size, 1);
    }
}
