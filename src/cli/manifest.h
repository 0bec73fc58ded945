/* The JSON file beside a sequence that says which shot its frames are from, and what each holds.
 * Any number of jobs may add to it at once. */
#ifndef MOTES_CLI_MANIFEST_H
#define MOTES_CLI_MANIFEST_H

#include "io/array.h"
#include "io/output.h"

#include <motes/io/writer.h>

typedef struct motes_manifest_entry {
    const char *path;
    int32_t frame;
    uint64_t bytes, particles, hash;
} motes_manifest_entry;

typedef enum motes_manifest_owner {
    MOTES_MANIFEST_MISSING,
    MOTES_MANIFEST_OURS,
    MOTES_MANIFEST_FOREIGN /* another shot's, or damaged */
} motes_manifest_owner;

typedef struct motes_manifest {
    char path[MOTES_PATH_SIZE + 32];
    size_t folder_length; /* of `path`, and so of every frame's */
    const motes_scene *scene;
    char *heading;              /* all that decides the frames' bytes, as the file's first lines */
    motes_manifest_owner owner; /* when it was last read */
    motes_array listed, added;  /* lines that were read, sorted; and those not yet saved */
    bool begun;                 /* we made the file, and have listed nothing in it yet */
} motes_manifest;

/* Touches no file. Release it also after a failure. */
motes_status motes_manifest_init(motes_manifest *manifest, const motes_writer_def *def);
void motes_manifest_release(motes_manifest *manifest);

motes_status motes_manifest_read(motes_manifest *manifest);

/* Whether, when it was last read, it had that path with that frame and size. */
bool motes_manifest_lists(const motes_manifest *manifest, const motes_manifest_entry *entry);

/* Removes another shot's manifest, which would vouch for frames that we are about to replace,
 * and dead jobs' temporary files beside it. */
motes_status motes_manifest_claim(motes_manifest *manifest);

/* Writes one with no frames if there is none, so that a kill cannot leave a frame without it. What
 * stops this will stop the frame too, which gives the better message. */
void motes_manifest_begin(motes_manifest *manifest);

/* Undoes that if no frame came, so that a run that fails leaves nothing. */
void motes_manifest_withdraw(motes_manifest *manifest);

motes_status motes_manifest_add(motes_manifest *manifest, const motes_manifest_entry *entry);

/* Merges what was added with what the file holds now. Errors: MEMORY, IO, and ARGUMENT if another
 * shot has taken it. */
motes_status motes_manifest_save(motes_manifest *manifest);

#endif
