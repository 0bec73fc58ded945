/* The parts of a path. */
#ifndef MOTES_IO_UTIL_PATH_H
#define MOTES_IO_UTIL_PATH_H

#include "io/util/names.h"

#include <string.h>

enum {
    MOTES_PATH_SIZE = 4096
};

static inline const char *motes_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* With its last slash. An int, since it is the precision of a "%.*s". */
static inline int motes_folder_length(const char *path) {
    return (int)(motes_file_name(path) - path);
}

/* In any case. */
static inline bool motes_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && motes_same_word(path + length - tail, extension);
}

#endif
