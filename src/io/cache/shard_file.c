#include "io/cache/shard_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static motes_status cannot_read(const motes_shard_file *file, motes_status status) {
    return MOTES_FAIL(status, "cannot read %s: %s", file->path, strerror(errno));
}

static motes_status read_failed(const motes_shard_file *file) {
    int cause;
    (void)gzerror(file->file, &cause);
    return cause == Z_ERRNO
               ? cannot_read(file, MOTES_ERROR_IO)
               : MOTES_FAIL(MOTES_ERROR_FORMAT, "%s is damaged or cut short", file->path);
}

motes_status motes_shard_file_read(motes_shard_file *file, uint64_t offset, void *bytes,
                                   size_t size) {
    bool read = offset <= file->size && gzseek(file->file, (z_off_t)offset, SEEK_SET) >= 0 &&
                gzread(file->file, bytes, (unsigned)size) == (int)size;
    return read ? MOTES_OK : read_failed(file);
}

/* Only reading a gzip file to its end gives its size, and that checks it too. */
static motes_status measure(motes_shard_file *file, char *buffer) {
    if (gzdirect(file->file)) {
        struct stat facts;
        if (stat(file->path, &facts) != 0) {
            return cannot_read(file, MOTES_ERROR_IO);
        }
        file->size = (uint64_t)facts.st_size;
        return MOTES_OK;
    }
    for (int got; (got = gzread(file->file, buffer, MOTES_FOOTER_MAX_SIZE)) > 0;) {
        file->size += (uint64_t)got;
    }
    int cause;
    (void)gzerror(file->file, &cause);
    return cause == Z_OK ? MOTES_OK : read_failed(file);
}

static motes_status read_footer(motes_shard_file *file, char *buffer) {
    MOTES_TRY(measure(file, buffer));
    const size_t tail =
        file->size < MOTES_FOOTER_MAX_SIZE ? (size_t)file->size : MOTES_FOOTER_MAX_SIZE;
    MOTES_TRY(motes_shard_file_read(file, file->size - tail, buffer, tail));
    MOTES_TRY(motes_footer_read(file->path, buffer, tail, &file->footer, &file->counts));
    if (file->footer.part.size != file->size - motes_footer_size(&file->footer.shot)) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s has been changed since motes wrote it",
                          file->path);
    }
    for (uint32_t e = 0; e < file->footer.shot.emitter_count; e++) {
        if (file->counts[e] > file->size - file->particles) {
            return read_failed(file);
        }
        file->particles += file->counts[e];
    }
    return MOTES_OK;
}

motes_status motes_shard_file_open(motes_shard_file *file) {
    file->file = gzopen(file->path, "rb");
    if (!file->file) {
        return errno == ENOENT
                   ? MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "a shard is missing: %s", file->path)
                   : cannot_read(file, MOTES_ERROR_IO);
    }
    char *buffer = malloc(MOTES_FOOTER_MAX_SIZE);
    motes_status status = buffer ? read_footer(file, buffer) : MOTES_FAIL_MEMORY(file->path);
    free(buffer);
    return status;
}

void motes_shard_file_close(motes_shard_file *file) {
    if (file->file) {
        (void)gzclose(file->file);
    }
    free(file->counts);
}
