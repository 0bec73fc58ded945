#include "io/util/output.h"
#include "io/util/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

motes_status motes_cannot_write(const char *path) {
    return MOTES_FAIL(MOTES_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
}

motes_status motes_make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) {
            const motes_status status =
                MOTES_FAIL(MOTES_ERROR_IO, "cannot make the folder %s: %s", path, strerror(errno));
            *slash = '/';
            return status;
        }
        *slash = '/';
    }
    return MOTES_OK;
}

/* The stream has its own descriptor, so that the lock outlasts it until the file is renamed. */
static FILE *open_temporary(motes_output *output) {
    output->lock =
        motes_temporary_create(output->path, output->temporary, sizeof output->temporary);
    if (output->lock < 0) {
        return NULL;
    }
    const int copy = fcntl(output->lock, F_DUPFD_CLOEXEC, 0);
    FILE *file = copy < 0 ? NULL : fdopen(copy, "wb");
    if (!file) {
        const int cause = errno;
        if (copy >= 0) {
            (void)close(copy);
        }
        motes_lock_release(output->temporary, output->lock);
        errno = cause;
    }
    return file;
}

static motes_status open_output(motes_output *output, const char *path, bool cleans_up) {
    output->file = NULL;
    output->durable = false;
    output->temporary[0] = '\0';
    if (path[0] == '\0' || strlen(path) >= sizeof output->path) {
        errno = path[0] ? ENAMETOOLONG : ENOENT;
        return motes_cannot_write(path);
    }
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    bool direct = exists && !S_ISREG(existing.st_mode);
    /* Renaming onto a link would replace the link, not the file that it names. */
    if (!exists || direct || !realpath(path, output->path)) {
        memcpy(output->path, path, strlen(path) + 1);
    }
    MOTES_TRY(motes_make_folders(output->path));
    if (cleans_up && !direct) {
        motes_remove_stale_temporaries(output->path);
    }
    output->file = direct ? fopen(path, "wb") : open_temporary(output);
    return output->file ? MOTES_OK : motes_cannot_write(path);
}

motes_status motes_output_open(motes_output *output, const char *path) {
    return open_output(output, path, true);
}

motes_status motes_output_open_no_cleanup(motes_output *output, const char *path) {
    return open_output(output, path, false);
}

motes_status motes_output_remove(const char *path) {
    struct stat file;
    if (lstat(path, &file) != 0) {
        return MOTES_OK;
    }
    /* A link is the user's, and must still lead somewhere when the file is written again. */
    const int failed = S_ISLNK(file.st_mode) ? truncate(path, 0) : unlink(path);
    return failed && errno != ENOENT ? motes_cannot_write(path) : MOTES_OK;
}

/* ext4 writes faster into blocks that it was asked for all at once. If this fails for a reason that
 * matters, the writes will too. */
void motes_output_expect(motes_output *output, uint64_t size) {
#ifdef __linux__
    (void)fallocate(fileno(output->file), FALLOC_FL_KEEP_SIZE, ftello(output->file), (off_t)size);
#else
    (void)output;
    (void)size;
#endif
}

motes_status motes_output_write(motes_output *output, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, output->file) == size ? MOTES_OK
                                                        : motes_cannot_write(output->path);
}

motes_status motes_output_check(const motes_output *output) {
    return ferror(output->file) ? motes_cannot_write(output->path) : MOTES_OK;
}

motes_status motes_output_close(motes_output *output, motes_status status) {
    if (!output->file) {
        return status;
    }
    if (status == MOTES_OK) {
        (void)fflush(output->file);
        status = motes_output_check(output);
    }
    if (fclose(output->file) != 0 && status == MOTES_OK) {
        status = motes_cannot_write(output->path);
    }
    output->file = NULL;
    if (output->temporary[0] == '\0') {
        return status;
    }
    if (status == MOTES_OK && output->durable && fsync(output->lock) != 0) {
        status = motes_cannot_write(output->path);
    }
    if (status == MOTES_OK && rename(output->temporary, output->path) != 0) {
        status = motes_cannot_write(output->path);
    }
    if (status != MOTES_OK) {
        (void)remove(output->temporary);
    } else if (output->durable) {
        motes_sync_folder_of(output->path);
    }
    (void)close(output->lock);
    return status;
}
