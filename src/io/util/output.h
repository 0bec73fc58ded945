/* A file that appears under its name whole, or not at all. */
#ifndef MOTES_IO_UTIL_OUTPUT_H
#define MOTES_IO_UTIL_OUTPUT_H

#include "io/util/common.h"
#include "io/util/path.h"

#include <stdio.h>

typedef struct motes_output {
    FILE *file;   /* null unless open */
    int lock;     /* on the temporary file */
    bool durable; /* set it once open, to have the file on the disk before it gets its name */
    char path[MOTES_PATH_SIZE];
    char temporary[MOTES_PATH_SIZE + 64]; /* empty for a device or pipe, which is written direct */
} motes_output;

/* Fails with the cause that errno holds. Errors here and below: IO. */
motes_status motes_cannot_write(const char *path);

/* Those that a file at `path` needs. It changes `path` only while it runs. */
motes_status motes_make_folders(char *path);

/* Makes missing folders, and first removes the temporary files of dead processes there. */
motes_status motes_output_open(motes_output *output, const char *path);

/* The same without that clean-up, which reads the whole folder: too slow for a file that
 * is written with every frame. */
motes_status motes_output_open_no_cleanup(motes_output *output, const char *path);

/* Removes the file that a write to `path` would replace, if there is one. */
motes_status motes_output_remove(const char *path);

/* A hint that this many more bytes will follow. */
void motes_output_expect(motes_output *output, uint64_t size);

motes_status motes_output_write(motes_output *output, const void *bytes, size_t size);

/* Fails if any write to `file` has. Call it straight after them, while errno holds the cause. */
motes_status motes_output_check(const motes_output *output);

/* Keeps the file if `status` is MOTES_OK and removes it otherwise. Returns the first failure.
 * An output that is not open is left alone. */
motes_status motes_output_close(motes_output *output, motes_status status);

#endif
