#include "fuzz/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_HELD = 6 << 20
};

static char root[PATH_MAX];
static size_t held;

void sandbox_fail(const char *promise) {
    /* Not to standard error, which fuzz.py closes to be rid of warnings. */
    (void)dprintf(STDOUT_FILENO, "broken promise: %s\nlast error: %s\n", promise,
                  motes_error_message());
    abort();
}

bool succeeded(motes_status status) {
    EXPECT(status == MOTES_OK || motes_error_message()[0] != '\0');
    (void)motes_error_set(MOTES_OK, "%s", "");
    return status == MOTES_OK;
}

bool sandbox_enter(const char *folder) {
    return realpath(folder, root) != NULL;
}

const char *sandbox_path(const char *name) {
    static char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    return path;
}

const char *sandbox_write(const char *name, const void *bytes, size_t size) {
    const char *path = sandbox_path(name);
    /* Not O_TRUNC, after which some file systems write to the disk at once. */
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    EXPECT(write(file, bytes, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    EXPECT(close(file) == 0);
    return path;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);

/* A scene can name any file. "rb" is how motes opens them, and not how libFuzzer does. */
FILE *__wrap_fopen(const char *path, const char *mode) {
    const size_t length = strlen(root);
    if (strcmp(mode, "rb") == 0 &&
        (strncmp(path, root, length) != 0 || strrchr(path, '/') != path + length)) {
        errno = ENOENT;
        return NULL;
    }
    return __real_fopen(path, mode);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    void *memory = NULL;
    alignment = alignment < sizeof memory ? sizeof memory : alignment;
    if (size > MOST_HELD - held || posix_memalign(&memory, alignment, size) != 0) {
        return NULL;
    }
    held += size;
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    held -= size;
    free(memory);
}

motes_world_def sandbox_host(void) {
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.threads = 1;
    def.allocator = (motes_allocator){allocate, release, NULL};
    return def;
}

size_t sandbox_held(void) {
    return held;
}
