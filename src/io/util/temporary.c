#include "io/util/temporary.h"
#include "io/util/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MAX_ATTEMPTS = 1000,
    PREFIX_SIZE = 20,
    /* Some network file systems keep locks within each machine, and some have none. */
    SECONDS_UNTIL_STALE = 600
};

/* Hidden, so that no pattern for frames matches what a killed process leaves. */
static void prefix_of_this_machine(char prefix[PREFIX_SIZE]) {
    char host[256] = "";
    (void)gethostname(host, sizeof host - 1);
    (void)snprintf(prefix, PREFIX_SIZE, ".motes-%08x-",
                   (unsigned)crc32_z(0, (const Bytef *)host, strlen(host)));
}

static int open_folder_of(const char *path) {
    char folder[MOTES_PATH_SIZE];
    (void)snprintf(folder, sizeof folder, "%.*s.", motes_folder_length(path), path);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Whoever held the lock before us may have removed or renamed the file. */
static bool is_still_named(int file, int folder, const char *name) {
    struct stat held, named;
    return fstat(file, &held) == 0 && fstatat(folder, name, &named, 0) == 0 &&
           held.st_ino == named.st_ino;
}

static bool is_locked_by_another(int file) {
    return flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* Made exclusively, because containers may share both a host name and a process id. */
int motes_temporary_create(const char *path, char *name, size_t size) {
    char prefix[PREFIX_SIZE];
    prefix_of_this_machine(prefix);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        (void)snprintf(name, size, "%.*s%s%ld-%d.tmp", motes_folder_length(path), path, prefix,
                       (long)getpid(), attempt);
        const int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && errno != EEXIST) {
            return -1;
        }
        if (file >= 0) {
            if (!is_locked_by_another(file) && is_still_named(file, AT_FDCWD, name)) {
                return file;
            }
            (void)close(file); /* another process's clean-up got there first */
        }
    }
    return -1;
}

/* NFS locks a file exclusively only if it is open for writing. Others need just some descriptor. */
static int open_existing(int folder, const char *name) {
    const int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    const int file = openat(folder, name, O_RDWR | flags);
    return file < 0 && errno == EACCES ? openat(folder, name, O_RDONLY | flags) : file;
}

static void remove_if_stale(int folder, const char *name, bool is_from_here) {
    const int file = open_existing(folder, name);
    if (file < 0) {
        return;
    }
    struct stat about;
    const bool is_old =
        fstat(file, &about) == 0 && time(NULL) - about.st_mtime > SECONDS_UNTIL_STALE;
    const bool is_stale =
        is_old ? !is_locked_by_another(file) : is_from_here && flock(file, LOCK_EX | LOCK_NB) == 0;
    if (is_stale && is_still_named(file, folder, name)) {
        (void)unlinkat(folder, name, 0);
    }
    (void)close(file);
}

void motes_remove_stale_temporaries(const char *path) {
    const int folder = open_folder_of(path);
    if (folder < 0) {
        return;
    }
    DIR *list = fdopendir(folder);
    if (!list) {
        (void)close(folder);
        return;
    }
    char prefix[PREFIX_SIZE];
    prefix_of_this_machine(prefix);
    for (const struct dirent *entry; (entry = readdir(list));) {
        const char *name = entry->d_name;
        if (fnmatch(".motes-*-*-*.tmp", name, 0) == 0) {
            remove_if_stale(folder, name, strncmp(name, prefix, strlen(prefix)) == 0);
        }
    }
    (void)closedir(list);
}

/* Opens a lock file, or makes one that every user can lock. -1 with errno set is a failure. */
static int open_lock(const char *name) {
    for (int attempt = 0;; attempt++) {
        int file = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            (void)fchmod(file, 0666); /* whatever the umask: the folder says who may write here */
        }
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
        file = open_existing(AT_FDCWD, name);
        if (file < 0 && errno == EACCES && attempt < MAX_ATTEMPTS) {
            (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); /* for its fchmod */
        } else if (file >= 0 || errno != ENOENT) {
            return file;
        }
    }
}

int motes_lock_take(const char *name) {
    for (;;) {
        const int lock = open_lock(name);
        if (lock < 0) {
            return -1;
        }
        if (flock(lock, LOCK_EX) == 0 ? is_still_named(lock, AT_FDCWD, name) : errno != EINTR) {
            return lock;
        }
        (void)close(lock);
    }
}

void motes_lock_release(const char *name, int lock) {
    (void)unlink(name);
    (void)close(lock);
}

bool motes_sync_file(const char *path) {
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return errno == ENOENT; /* a pipeline may move frames away as they come */
    }
    const bool is_synced = fsync(file) == 0 || errno == EINVAL;
    const int cause = errno;
    (void)close(file);
    errno = cause;
    return is_synced;
}

void motes_sync_folder_of(const char *path) {
    const int folder = open_folder_of(path);
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
}
