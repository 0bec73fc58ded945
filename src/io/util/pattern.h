/* Paths with a place for the frame number: ####, %04d, $F4 or ${F4}. */
#ifndef MOTES_IO_UTIL_PATTERN_H
#define MOTES_IO_UTIL_PATTERN_H

#include "io/util/output.h"

typedef struct motes_frames {
    int32_t first, last; /* both are among the frames */
    int32_t stride;
} motes_frames;

static inline uint64_t motes_frames_count(motes_frames frames) {
    return (uint64_t)(((int64_t)frames.last - frames.first) / frames.stride) + 1;
}

static inline bool motes_frames_have(motes_frames frames, int64_t frame) {
    return frame >= frames.first && frame <= frames.last &&
           (frame - frames.first) % frames.stride == 0;
}

/* Refuses a path that would make a folder called ~ or $HIP. Errors: ARGUMENT. */
motes_status motes_path_check_expanded(const char *path);

/* Errors: ARGUMENT. */
motes_status motes_pattern_expand(const char *pattern, int32_t frame, char path[MOTES_PATH_SIZE]);

/* The first place for the frame number, or the pattern's end. */
const char *motes_pattern_number(const char *pattern);

static inline bool motes_pattern_is_numbered(const char *pattern) {
    return *motes_pattern_number(pattern) != '\0';
}

/* Errors: ARGUMENT. */
motes_status motes_pattern_require_number(const char *pattern);

/* Of the folder that all frames are in or under, with its slash. */
size_t motes_pattern_folder_length(const char *pattern);

/* With its dot: .ply, or .bgeo.gz. */
const char *motes_pattern_extension(const char *pattern);

/* That folder, and the file's name with no number or extension: out/f for out/f.####.ply. */
void motes_pattern_stem(const char *pattern, char stem[MOTES_PATH_SIZE]);

/* The pattern of one shard's frames, which for one shard in all is `pattern`. Errors: ARGUMENT. */
motes_status motes_pattern_of_shard(const char *pattern, uint32_t index, uint32_t count,
                                    char sharded[MOTES_PATH_SIZE]);

#endif
