/* Whose checkpoint a file is, from its header alone. */
#ifndef MOTES_IO_CHECKPOINT_OWNER_H
#define MOTES_IO_CHECKPOINT_OWNER_H

#include "io/common.h"

typedef enum motes_checkpoint_owner {
    MOTES_CHECKPOINT_NONE, /* there is no file, or it is empty or damaged */
    MOTES_CHECKPOINT_OURS,
    MOTES_CHECKPOINT_OTHER_SCENE
} motes_checkpoint_owner;

/* `scene` gets the file's fingerprint, if it has an owner.
 * Errors: ARGUMENT if it must not be replaced, being another shard's or no checkpoint at all. */
motes_status motes_checkpoint_find_owner(const char *path, uint64_t fingerprint,
                                         uint32_t shard_index, uint32_t shard_count,
                                         motes_checkpoint_owner *owner, uint64_t *scene);

#endif
