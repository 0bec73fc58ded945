/* A job's hold on an output, until it ends or dies. Jobs share an output only if they would put the
 * same bytes in it. */
#ifndef MOTES_IO_CACHE_CLAIM_H
#define MOTES_IO_CACHE_CLAIM_H

#include "io/cache/format.h"
#include "io/util/pattern.h"

#include <sys/types.h>

typedef enum motes_claim_kind {
    MOTES_CLAIM_FILE,     /* one file, in whose name a # is just text */
    MOTES_CLAIM_STILL,    /* a pattern with no frame number */
    MOTES_CLAIM_SEQUENCE, /* numbered frames, and their manifest */
    MOTES_CLAIM_INDEXED   /* those and an index, which lists one pattern */
} motes_claim_kind;

static inline motes_claim_kind motes_claim_kind_of(const motes_format *format,
                                                   const char *pattern) {
    return !motes_pattern_is_numbered(pattern) ? MOTES_CLAIM_STILL
           : motes_format_has_index(format)    ? MOTES_CLAIM_INDEXED
                                               : MOTES_CLAIM_SEQUENCE;
}

/* The texts must outlive the claim. */
typedef struct motes_claim_terms {
    motes_claim_kind kind;
    motes_frames frames;
    const char *pattern;
    const char *shot; /* all that decides the files' bytes */
} motes_claim_terms;

/* Zero it to begin. */
typedef struct motes_claim {
    motes_claim_terms terms; /* with the pattern from the claim's folder */
    char path[MOTES_PATH_SIZE + 32];
    size_t folder_length;
    int file;
    pid_t holder;
    bool is_held;
} motes_claim;

/* Makes missing folders. Errors: IO, and ARGUMENT if a running job's claim is in the way; that
 * message ends with `advice`. */
motes_status motes_claim_take(motes_claim *claim, motes_claim_terms terms, const char *advice);
void motes_claim_release(motes_claim *claim);

/* Whether another running job, of the same shot or of another, has the same manifest. */
bool motes_claim_is_shared(const motes_claim *claim);
bool motes_claim_is_contested(const motes_claim *claim);

#endif
