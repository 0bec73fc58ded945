/* The structs of release 0.1.0, which version 1 stored as raw bytes, and the rewriting of each.
 * This describes files that exist, so it must not follow changes to today's structs. */
#ifndef MOTES_PERSIST_MIGRATE_VERSION1_H
#define MOTES_PERSIST_MIGRATE_VERSION1_H

#include "persist/migrate/migrate.h"

/* Each lists the sizes of a struct's fields, and ends with 0. In version 2 those fields have the
 * numbers 1, 2, 3 and so on. A negative size is of bytes that version 2 leaves out. */
typedef int8_t motes_v1_struct;

extern const motes_v1_struct motes_v1_emitter[], motes_v1_force[], motes_v1_collider[],
    motes_v1_contacts[], motes_v1_link[], motes_v1_time[];

/* One pass over the old bytes. The first has no `out`, and only measures. */
typedef struct motes_rewriter {
    char *out;
    size_t size;
    void *context;
} motes_rewriter;

typedef motes_status motes_rewrite(motes_rewriter *to, motes_bytes from);

/* Runs both passes, and points `bytes` at the result. */
motes_status motes_rewrite_all(motes_rewrite *rewrite, void *context, motes_bytes *bytes,
                               motes_migrated *migrated);

/* Null `bytes` are zeros. */
void motes_v1_put(motes_rewriter *to, const void *bytes, size_t size);
/* Says where the fields lie in rows of `stride` bytes, in which the struct begins at `start`. */
void motes_v1_put_layout(motes_rewriter *to, const motes_v1_struct *old, uint32_t stride,
                         uint32_t start);

/* These move `from` past what they rewrite. */
motes_status motes_v1_copy(motes_rewriter *to, motes_bytes *from, size_t size);
motes_status motes_v1_fields(motes_rewriter *to, motes_bytes *from, const motes_v1_struct *old);
/* The heads of a geometry and of a track. The arrays that follow them need no change. */
motes_status motes_v1_geometry_head(motes_rewriter *to, motes_bytes *from);
motes_status motes_v1_track_head(motes_rewriter *to, motes_bytes *from);

#endif
