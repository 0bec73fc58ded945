#include "io/util/stream.h"
#include "io/util/writer_thread.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Numbers are written as they lie in memory, which must be little-endian"
#endif

enum {
    /* Whole, aligned pieces let the kernel cache a file in large pages, which is much faster. One
     * thread keeps them in its L2 cache, and two hand them over seldom. */
    ONE_THREAD_PIECE = 256 * 1024,
    TWO_THREAD_PIECE = 2048 * 1024,
    GZIP_WINDOW = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
    UNKNOWN_SYSTEM = 255
};

typedef struct motes_deflater {
    z_stream zlib;
    gz_header header; /* with no time, name or system, so that the bytes repeat */
    unsigned char buffer[1 << 16];
} motes_deflater;

static motes_deflater *create_deflater(void) {
    /* The fastest level: floats barely shrink further at the others. */
    motes_deflater *deflater = calloc(1, sizeof *deflater);
    if (!deflater || deflateInit2(&deflater->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW,
                                  MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        free(deflater);
        return NULL;
    }
    deflater->header.os = UNKNOWN_SYSTEM;
    (void)deflateSetHeader(&deflater->zlib, &deflater->header);
    return deflater;
}

void motes_stream_begin(motes_stream *stream, motes_output *output, bool gzip, bool overlap) {
    /* zlib does not promise the same bytes for pieces of another size. */
    const size_t piece = overlap || gzip ? TWO_THREAD_PIECE : ONE_THREAD_PIECE,
                 half = piece + MOTES_STREAM_ROOM;
    char *memory = malloc(overlap ? 2 * half : half);
    *stream = (motes_stream){.output = output,
                             .deflater = gzip ? create_deflater() : NULL,
                             .memory = memory,
                             .filling = memory,
                             .sending = memory && overlap ? memory + half : memory,
                             .piece = piece};
    if (!memory || (gzip && !stream->deflater)) {
        stream->status = MOTES_FAIL_MEMORY(output->path);
    }
    (void)setvbuf(output->file, NULL, _IONBF, 0); /* stdio would cut the pieces up */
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

static motes_status send_piece(void *context) {
    motes_stream *stream = context;
    if (stream->deflater) {
        return compress_bytes(stream, stream->sending, stream->sending_size, Z_NO_FLUSH);
    }
    /* A larger write takes whole huge pages, which a virtual machine may have to fault in. */
    for (size_t done = 0; done < stream->sending_size; done += ONE_THREAD_PIECE) {
        const size_t left = stream->sending_size - done;
        MOTES_TRY(motes_output_write(stream->output, stream->sending + done,
                                     left < ONE_THREAD_PIECE ? left : ONE_THREAD_PIECE));
    }
    return MOTES_OK;
}

/* Afterwards the other thread is idle, or the stream has failed. */
static bool wait_for_writer(motes_stream *stream) {
    if (stream->status == MOTES_OK && stream->writer) {
        stream->status = motes_writer_thread_wait(stream->writer);
    }
    return stream->status == MOTES_OK;
}

/* Passes on the first `size` bytes that are held. */
static void drain(motes_stream *stream, size_t size) {
    if (!wait_for_writer(stream)) {
        return;
    }
    char *full = stream->filling;
    stream->filling = stream->sending;
    stream->sending = full;
    stream->sending_size = size;
    if (!stream->writer && stream->filling != full && size == stream->piece) {
        stream->writer = motes_writer_thread_create(send_piece, stream);
    }
    if (stream->writer) {
        motes_writer_thread_start(stream->writer);
    } else {
        stream->status = send_piece(stream);
    }
    stream->held -= size;
    memmove(stream->filling, full + size, stream->held);
}

motes_status motes_stream_end(motes_stream *stream, motes_status status) {
    stream->status = status == MOTES_OK ? stream->status : status;
    drain(stream, stream->held);
    if (wait_for_writer(stream) && stream->deflater) {
        stream->status = compress_bytes(stream, NULL, 0, Z_FINISH);
    }
    motes_writer_thread_destroy(stream->writer);
    if (stream->deflater) {
        (void)deflateEnd(&stream->deflater->zlib);
    }
    free(stream->deflater);
    free(stream->memory);
    return stream->status;
}

void motes_stream_add(motes_stream *stream, size_t size) {
    stream->held += size;
    stream->offset += size;
    if (stream->held >= stream->piece) {
        drain(stream, stream->piece);
    }
}

void motes_stream_put(motes_stream *stream, const void *bytes, size_t size) {
    assert(size <= MOTES_STREAM_ROOM);
    if (stream->status == MOTES_OK) {
        memcpy(motes_stream_room(stream), bytes, size);
        motes_stream_add(stream, size);
    }
}

void motes_stream_expect(motes_stream *stream, uint64_t size) {
    if (!stream->deflater && size >= stream->piece && wait_for_writer(stream)) {
        motes_output_expect(stream->output, stream->held + size);
    }
}

void motes_stream_patch(motes_stream *stream, uint64_t offset, const void *bytes, size_t size) {
    drain(stream, stream->held);
    FILE *file = stream->output->file;
    if (wait_for_writer(stream) &&
        (fseeko(file, (off_t)offset, SEEK_SET) != 0 || fwrite(bytes, size, 1, file) != 1 ||
         fseeko(file, 0, SEEK_END) != 0)) {
        stream->status = motes_cannot_write(stream->output->path);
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
