#include "io/util/pattern.h"
#include "io/util/names.h"

#include <motes/io/writer.h>

#include <stdlib.h>
#include <string.h>

static size_t placeholder(const char *at, size_t *width);

/* A lone # is text in "take#2", and wherever a plainer place for the number follows it. */
static bool is_text(const char *hash) {
    bool found = hash[1] >= '0' && hash[1] <= '9';
    size_t width;
    for (const char *at = hash + 1; !found && *at && *at != '/'; at++) {
        found = *at == '#' ? at[1] == '#' : placeholder(at, &width) > 0;
    }
    return found;
}

/* The length of the placeholder at `at`, or 0. `width` gets the least digits that it asks for. */
static size_t placeholder(const char *at, size_t *width) {
    if (at[0] == '#') {
        *width = strspn(at, "#");
        return *width == 1 && is_text(at) ? 0 : *width;
    }
    const bool braced = strncmp(at, "${F", 3) == 0, houdini = strncmp(at, "$F", 2) == 0;
    if (!braced && !houdini && at[0] != '%') {
        return 0;
    }
    const char *digits = at + (braced ? 3 : houdini ? 2 : 1);
    size_t count = strspn(digits, "0123456789");
    char after = digits[count];
    *width = count ? strtoul(digits, NULL, 10) : 0;
    if (braced) {
        return after == '}' ? 4 + count : 0;
    }
    if (houdini) { /* $FX is some other variable */
        return count == 0 && after >= 'A' && after <= 'Z' ? 0 : 2 + count;
    }
    return after == 'd' && count <= 2 ? 2 + count : 0;
}

static const char *next_placeholder(const char *at) {
    for (size_t width; *at && !placeholder(at, &width);) {
        at++;
    }
    return at;
}

/* A folder may have a # in its name, so folders count only when the file has no number. */
const char *motes_pattern_number(const char *pattern) {
    const char *in_name = next_placeholder(motes_file_name(pattern));
    return *in_name ? in_name : next_placeholder(pattern);
}

motes_status motes_pattern_require_number(const char *pattern) {
    return motes_pattern_is_numbered(pattern)
               ? MOTES_OK
               : MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                            "%s: each frame would replace the last; put #### in the name for the "
                            "frame number, or ask for one frame",
                            pattern);
}

size_t motes_pattern_folder_length(const char *pattern) {
    const char *end = motes_pattern_number(pattern);
    while (end > pattern && end[-1] != '/') {
        end--;
    }
    return (size_t)(end - pattern);
}

motes_status motes_path_check_expanded(const char *path) {
    size_t width;
    const bool is_variable = path[0] == '$' && !placeholder(path, &width);
    if ((path[0] == '~' || is_variable) && strchr(path, '/')) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "%s: the shell has not expanded '%.*s'; leave it outside the quotes, or "
                          "start with ./ for a folder of that name",
                          path, (int)strcspn(path, "/"), path);
    }
    return MOTES_OK;
}

motes_status motes_pattern_expand(const char *pattern, int32_t frame, char path[MOTES_PATH_SIZE]) {
    MOTES_TRY(motes_path_check_expanded(pattern));
    const char *numbers_from = motes_pattern_number(pattern);
    size_t width = 0;
    size_t used = 0;
    for (const char *at = pattern; *at && used < MOTES_PATH_SIZE;) {
        size_t length = at >= numbers_from ? placeholder(at, &width) : 0;
        if (length == 0) {
            path[used++] = *at++;
            continue;
        }
        used +=
            (size_t)snprintf(path + used, MOTES_PATH_SIZE - used, "%0*ld",
                             width < MOTES_PATH_SIZE ? (int)width : MOTES_PATH_SIZE, (long)frame);
        at += length;
    }
    if (used >= MOTES_PATH_SIZE) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%.100s: the path is too long", pattern);
    }
    path[used] = '\0';
    return MOTES_OK;
}

/* From the last dot, or from the one before ".gz". */
static const char *extension_of(const char *name) {
    const char *end = name + strlen(name);
    for (const char *at = end; at > name;) {
        if (*--at == '.' && !motes_same_word(at, ".gz")) {
            return at;
        }
    }
    return end;
}

const char *motes_pattern_extension(const char *pattern) {
    return extension_of(motes_file_name(pattern));
}

static bool is_separator(char c) {
    return c == '.' || c == '_' || c == '-';
}

void motes_pattern_stem(const char *pattern, char stem[MOTES_PATH_SIZE]) {
    const size_t folder = motes_pattern_folder_length(pattern);
    const char *at = motes_file_name(pattern), *end = extension_of(at);
    size_t used = folder, width;
    memcpy(stem, pattern, folder);
    while (at < end) {
        const size_t length = placeholder(at, &width);
        if (length > 0) {
            used -= used > folder && is_separator(stem[used - 1]);
        } else if (used > folder || !is_separator(*at)) {
            stem[used++] = *at;
        }
        at += length ? length : 1;
    }
    (void)snprintf(stem + used, MOTES_PATH_SIZE - used, "%s", used > folder ? "" : "index");
}

motes_status motes_pattern_of_shard(const char *pattern, uint32_t index, uint32_t count,
                                    char sharded[MOTES_PATH_SIZE]) {
    if (index >= count) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "there is no shard %u of %u; they count from 0",
                          (unsigned)index, (unsigned)count);
    }
    const char *name = motes_file_name(pattern), *at = next_placeholder(name);
    at = *at ? at : extension_of(name);
    char mark[40] = "";
    if (count > 1) {
        (void)snprintf(mark, sizeof mark, "%sshard%uof%u%s",
                       at == name || is_separator(at[-1]) ? "" : ".", (unsigned)index,
                       (unsigned)count, *at == '.' ? "" : ".");
    }
    if (strlen(pattern) + strlen(mark) >= MOTES_PATH_SIZE) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%.100s: the path is too long", pattern);
    }
    (void)snprintf(sharded, MOTES_PATH_SIZE, "%.*s%s%s", (int)(at - pattern), pattern, mark, at);
    return MOTES_OK;
}

motes_status motes_frame_path(const char *pattern, int32_t frame, uint32_t shard_index,
                              uint32_t shard_count, char *path, size_t size) {
    MOTES_REQUIRE(pattern);
    MOTES_REQUIRE(path);
    char sharded[MOTES_PATH_SIZE], expanded[MOTES_PATH_SIZE];
    MOTES_TRY(motes_pattern_of_shard(pattern, shard_index, shard_count, sharded));
    MOTES_TRY(motes_pattern_expand(sharded, frame, expanded));
    if (strlen(expanded) >= size) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%.100s: the path is too long", pattern);
    }
    memcpy(path, expanded, strlen(expanded) + 1);
    return MOTES_OK;
}
