/* The frames of a pattern that are on disk, and the index file that lists them. */
#ifndef MOTES_IO_CACHE_SEQUENCE_H
#define MOTES_IO_CACHE_SEQUENCE_H

#include "io/cache/format.h"
#include "io/util/array.h"

typedef struct motes_listed_frame {
    uint32_t shard;
    int32_t frame;
} motes_listed_frame;

/* Appends a motes_listed_frame for each file, by shard and then by frame. Errors: MEMORY, IO. */
motes_status motes_list_frames(const char *pattern, uint32_t shard_count, motes_array *frames);

struct motes_sequence {
    const motes_format *format;
    const char *pattern;
    const motes_shot *shot;
    const motes_listed_frame *frames;
    size_t count; /* at least 1 */
    int32_t first, last;
    char stem[MOTES_PATH_SIZE]; /* the index's path, less its extension */
    size_t folder_length;       /* of that path, and of every frame's */
};

/* The path from the index to a frame, which lies in `buffer`. */
const char *motes_sequence_path(const motes_sequence *sequence, motes_listed_frame frame,
                                char buffer[MOTES_PATH_SIZE]);

/* Refuses a pattern whose frames the format's index could not name. Errors: ARGUMENT. */
motes_status motes_index_check(const motes_format *format, const char *pattern);

enum {
    MOTES_INDEX_PATH_SIZE = MOTES_PATH_SIZE + 32
};

/* Gives the path of the index's file `number`, from 0. False if it has no more. */
bool motes_index_path(const motes_format *format, const char *pattern, size_t number,
                      char path[MOTES_INDEX_PATH_SIZE]);

/* Refuses a file there that is not an index of ours: the user never named it. Errors: ARGUMENT,
 * MEMORY, IO. */
motes_status motes_index_check_replaceable(const motes_format *format, const char *path);

/* Errors: those above. */
motes_status motes_index_remove(const motes_format *format, const char *pattern);

/* Lists just these motes_listed_frame, which are in the order of motes_list_frames. */
motes_status motes_index_write_listed(const motes_format *format, const char *pattern,
                                      const motes_shot *shot, const motes_array *frames);

/* What the writer's index is to say. */
const motes_shot *motes_writer_shot(const motes_writer *writer);

/* For the command, which claims the frames and keeps their manifest itself. */
void motes_writer_skip_claim(motes_writer *writer);

/* Lists the frames on disk, but for those that another shot has stamped. With `takes_newest`, ours
 * is the shot that wrote last. Writes nothing if the format has no index, or there are no numbered
 * frames. */
motes_status motes_index_write(const motes_format *format, const char *pattern,
                               const motes_shot *shot, bool takes_newest);

#endif
