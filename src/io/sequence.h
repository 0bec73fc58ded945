/* The frames of a pattern that are on disk, and the index file that lists them. */
#ifndef MOTES_IO_SEQUENCE_H
#define MOTES_IO_SEQUENCE_H

#include "io/array.h"
#include "io/format.h"

typedef struct motes_listed_frame {
    uint32_t shard;
    int32_t frame;
} motes_listed_frame;

/* Appends a motes_listed_frame for each file, by shard and then by frame. Errors: MEMORY, IO. */
motes_status motes_list_frames(const char *pattern, uint32_t shard_count, motes_array *frames);

struct motes_sequence {
    const char *pattern;
    const motes_shot *shot;
    const motes_listed_frame *frames;
    size_t count; /* at least 1 */
    int32_t first, last;
    char stem[MOTES_PATH_SIZE]; /* the index's path, less its extension */
    size_t folder_length;       /* of that path, and of every frame's */
};

/* Writes the file called the stem and `ending`, with the text that `print` gives. */
motes_status motes_sequence_write(const motes_sequence *sequence, const char *ending,
                                  void (*print)(motes_stream *to, const motes_sequence *sequence));

/* The path from the index to a frame, which lies in `buffer`. */
const char *motes_sequence_path(const motes_sequence *sequence, motes_listed_frame frame,
                                char buffer[MOTES_PATH_SIZE]);

/* Refuses a pattern whose frames the format's index could not name. Errors: ARGUMENT. */
motes_status motes_index_check(const motes_format *format, const char *pattern);

/* Writes nothing if the format has no index, or there are no numbered frames. */
motes_status motes_index_write(const motes_format *format, const char *pattern,
                               const motes_shot *shot);

#endif
