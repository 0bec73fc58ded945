/* The JSON file beside a sequence that says which shot its frames are from, and what each holds. */
#ifndef MOTES_IO_CACHE_MANIFEST_H
#define MOTES_IO_CACHE_MANIFEST_H

#include "io/util/array.h"
#include "io/util/output.h"

#include <motes/io/writer.h>

enum {
    MOTES_ENTRY_PATH_SIZE = 2 * MOTES_PATH_SIZE
};

typedef struct motes_manifest_entry {
    char *file; /* from the manifest's folder */
    int32_t frame;
    bool has_hash;
    uint64_t bytes, particles, hash;
} motes_manifest_entry;

typedef enum motes_manifest_owner {
    MOTES_MANIFEST_MISSING,
    MOTES_MANIFEST_DAMAGED,
    MOTES_MANIFEST_OURS,
    MOTES_MANIFEST_FOREIGN, /* another shot's */
    MOTES_MANIFEST_USERS    /* JSON, but no manifest */
} motes_manifest_owner;

typedef struct motes_manifest {
    char path[MOTES_PATH_SIZE + 32];
    size_t folder_length;         /* of `path`, and so of every frame's */
    struct json_object *document; /* our shot's, with no frames */
    char shot[MOTES_PATH_SIZE];   /* all that decides the frames' bytes, in one line */
    uint64_t fingerprint;
    motes_manifest_owner owner; /* when it was last read */
    char release[32];           /* that wrote the file, if it is another than ours */
    motes_array listed, added;  /* entries that were read, sorted; and those not yet saved */
    motes_array scenes; /* the uint64_t fingerprints that the file replaces, and then its own */
    bool keeps_scenes;  /* set it to pass them on when another shot's file is replaced */
} motes_manifest;

/* Touches no file. Release it also after a failure of any of these. */
void motes_manifest_init(motes_manifest *manifest, const char *pattern);
void motes_manifest_release(motes_manifest *manifest);

/* These say which shot is ours: that of a writer, whose scene may be null, or of another manifest.
 * With neither, it is the shot of the first file that is read. */
motes_status motes_manifest_describe(motes_manifest *manifest, const motes_writer_def *def);
void motes_manifest_describe_as(motes_manifest *manifest, const motes_manifest *other);

/* Sets `owner` and `listed`. */
motes_status motes_manifest_read(motes_manifest *manifest);

/* Whether the file was that scene's when it was last read, or has replaced one that was. */
bool motes_manifest_mentions(const motes_manifest *manifest, uint64_t fingerprint);

void motes_manifest_path_of(const motes_manifest *manifest, const motes_manifest_entry *entry,
                            char path[MOTES_ENTRY_PATH_SIZE]);

/* Whether it was written by an --out with no frame number: f.ply shares f.####.ply's manifest. */
bool motes_manifest_is_still(const motes_manifest *manifest, const motes_manifest_entry *entry);

/* Whether it lists a numbered frame that is still there. */
bool motes_manifest_has_sequence(const motes_manifest *manifest);

/* What was listed for that path, whoever the owner is, or null. */
const motes_manifest_entry *motes_manifest_find(const motes_manifest *manifest, const char *path);

/* The entry if it is ours and the file still has its size, or null. */
const motes_manifest_entry *motes_manifest_verify(const motes_manifest *manifest, const char *path,
                                                  int32_t frame);

/* It sets the entry's file from `path`. */
motes_status motes_manifest_add(motes_manifest *manifest, const char *path,
                                motes_manifest_entry entry);

/* Takes a file off the manifest of `pattern`, whoever's that is. */
motes_status motes_manifest_unlist(const char *pattern, const char *path, bool durable);

/* Writes what was added, and what was listed if that was ours. Errors: MEMORY, IO. */
motes_status motes_manifest_write(motes_manifest *manifest, bool durable);

#endif
