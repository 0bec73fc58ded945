/* Reading whole files, which may be pipes. */
#ifndef MOTES_IO_UTIL_INPUT_H
#define MOTES_IO_UTIL_INPUT_H

#include "io/util/common.h"

#include <stdio.h>

/* Release `data` with free(). A zero byte follows its last. */
typedef struct motes_bytes {
    char *data;
    size_t size;
} motes_bytes;

/* Fails with the cause that errno holds: NOT_FOUND, FORMAT for a folder, or IO. */
motes_status motes_cannot_read(const char *path);

/* Errors: MEMORY, NOT_FOUND, IO, FORMAT for a folder or a file over the limit. */
motes_status motes_read_file(const char *path, size_t limit_mib, motes_bytes *bytes);

/* The same from an open file. Zero `bytes` first, and release it also after a failure. */
motes_status motes_read_stream(FILE *file, const char *path, size_t limit_mib, motes_bytes *bytes);

/* Errors: FORMAT for a zero byte, which UTF-16 and binary files have. */
motes_status motes_check_text(const char *path, const motes_bytes *bytes);

/* Checks the bytes, makes their line ends LF and drops UTF-8's byte-order mark. Nothing is decoded.
 * `path` is for messages. */
motes_status motes_take_text(const char *path, motes_bytes *bytes);

/* motes_read_file, and then motes_take_text. */
motes_status motes_read_text(const char *path, size_t limit_mib, motes_bytes *text);

/* The length of the well-formed UTF-8 character that `text` starts with, or 0. */
size_t motes_utf8_length(const char *text);

/* Reads up to `size` bytes from the end, and returns how many. */
size_t motes_read_tail(const char *path, char *tail, size_t size);

#endif
