/* The bytes of a file that may be gzipped. They are inflated only as far as they are asked for, so
 * a small file cannot claim much memory unless it really holds what its header says. */
#ifndef MOTES_IO_GUNZIP_H
#define MOTES_IO_GUNZIP_H

#include "io/input.h"

typedef struct motes_gunzip {
    const char *data; /* it may move at each call */
    size_t size;
    const char *path;
    size_t limit_mib;
    struct motes_inflater *inflater; /* null for a plain file */
} motes_gunzip;

/* `file` must outlive it. Close it whether or not this succeeds. Errors: MEMORY. */
motes_status motes_gunzip_open(motes_gunzip *source, const char *path, const motes_bytes *file,
                               size_t limit_mib);
void motes_gunzip_close(motes_gunzip *source);

/* Makes `size` at least `wanted`, unless the file is shorter. Errors: MEMORY, FORMAT. */
motes_status motes_gunzip_reach(motes_gunzip *source, uint64_t wanted);

/* Reads the rest for the sake of its checksum, and keeps none of it. Errors: FORMAT. */
motes_status motes_gunzip_verify(motes_gunzip *source);

#endif
