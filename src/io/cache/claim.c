/* Each claim is a hidden file in the output's folder, which holds its terms and is locked by its
 * job. The system drops a dead job's lock. Jobs take turns to read the others' and add their own.
 */
#include "io/cache/claim.h"
#include "io/cache/manifest.h"
#include "io/util/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TERMS_SIZE = 2 * MOTES_PATH_SIZE + 64,
    MOST_FRAMES_COMPARED = 100000
};

typedef bool relation(const motes_claim_terms *ours, const motes_claim_terms *theirs);

static bool name_frame(const motes_claim_terms *terms, int64_t frame, char path[MOTES_PATH_SIZE]) {
    if (terms->kind == MOTES_CLAIM_FILE) {
        return snprintf(path, MOTES_PATH_SIZE, "%s", terms->pattern) > 0;
    }
    char pattern[MOTES_PATH_SIZE + 2], expanded[MOTES_PATH_SIZE];
    (void)snprintf(pattern, sizeof pattern, "./%s", terms->pattern); /* a ~ is text here */
    return motes_frames_have(terms->frames, frame) &&
           motes_pattern_expand(pattern, (int32_t)frame, expanded) == MOTES_OK &&
           snprintf(path, MOTES_PATH_SIZE, "%s", expanded + 2) > 0;
}

/* Whether they would put anything but that frame of that shot in `path`. Any digits in it may be
 * their frame's number. */
static bool would_replace(const motes_claim_terms *terms, const char *path, const char *shot,
                          int64_t frame) {
    const bool has_number = terms->kind >= MOTES_CLAIM_SEQUENCE;
    for (const char *at = path; *at && (has_number || at == path); at++) {
        int64_t number = has_number ? strtoll(at, NULL, 10) : terms->frames.first;
        do {
            char own[MOTES_PATH_SIZE];
            if (name_frame(terms, number, own) && strcmp(own, path) == 0) {
                return number != frame || strcmp(shot, terms->shot) != 0;
            }
            number /= 10;
        } while (number != 0);
    }
    return false;
}

static bool overlap(const motes_claim_terms *few, const motes_claim_terms *many) {
    int64_t frame = few->frames.first;
    for (int i = 0; i < MOST_FRAMES_COMPARED && frame <= few->frames.last; i++) {
        char path[MOTES_PATH_SIZE];
        if (name_frame(few, frame, path) && would_replace(many, path, few->shot, frame)) {
            return true;
        }
        frame += few->frames.stride;
    }
    return false;
}

static bool share_manifest(const motes_claim_terms *ours, const motes_claim_terms *theirs) {
    motes_manifest one, other;
    motes_manifest_init(&one, ours->pattern);
    motes_manifest_init(&other, theirs->pattern);
    return ours->kind != MOTES_CLAIM_FILE && theirs->kind != MOTES_CLAIM_FILE &&
           strcmp(one.path, other.path) == 0;
}

static bool are_same_shot(const motes_claim_terms *ours, const motes_claim_terms *theirs) {
    return strcmp(ours->shot, theirs->shot) == 0 && share_manifest(ours, theirs);
}

static bool are_different_shots(const motes_claim_terms *ours, const motes_claim_terms *theirs) {
    return strcmp(ours->shot, theirs->shot) != 0 && share_manifest(ours, theirs);
}

/* f.####.ply and f.%04d.ply do. */
static bool give_same_names(motes_claim_terms one, motes_claim_terms other) {
    char first[MOTES_PATH_SIZE], second[MOTES_PATH_SIZE];
    one.frames = other.frames = (motes_frames){0, 0, 1};
    return name_frame(&one, 0, first) && name_frame(&other, 0, second) &&
           strcmp(first, second) == 0;
}

/* A still and a sequence of different shots may run at once, since the still can do without the
 * manifest. */
static bool clash(const motes_claim_terms *ours, const motes_claim_terms *theirs) {
    if (ours->kind == theirs->kind && ours->kind >= MOTES_CLAIM_SEQUENCE &&
        share_manifest(ours, theirs)) {
        const bool is_same_shot = strcmp(ours->shot, theirs->shot) == 0;
        if (is_same_shot && give_same_names(*ours, *theirs)) {
            return false;
        }
        if (!is_same_shot || ours->kind == MOTES_CLAIM_INDEXED) {
            return true;
        }
    }
    return motes_frames_count(ours->frames) < motes_frames_count(theirs->frames)
               ? overlap(ours, theirs)
               : overlap(theirs, ours);
}

/* The file holds four numbers, the pattern and the shot, with a null after each text. */
static bool write_terms(int file, const motes_claim_terms *terms) {
    char text[TERMS_SIZE];
    const motes_frames frames = terms->frames;
    const int size =
        snprintf(text, sizeof text, "%d %d %d %d%c%s%c%s", (int)terms->kind, (int)frames.first,
                 (int)frames.last, (int)frames.stride, '\0', terms->pattern, '\0', terms->shot);
    return size < TERMS_SIZE && write(file, text, (size_t)size) == size;
}

static bool read_terms(int file, char text[TERMS_SIZE + 3], motes_claim_terms *terms) {
    memset(text, 0, TERMS_SIZE + 3);
    if (read(file, text, TERMS_SIZE) <= 0) {
        return false;
    }
    char *at = text;
    terms->kind = (motes_claim_kind)strtol(at, &at, 10);
    terms->frames.first = (int32_t)strtol(at, &at, 10);
    terms->frames.last = (int32_t)strtol(at, &at, 10);
    terms->frames.stride = (int32_t)strtol(at, &at, 10);
    terms->pattern = text + strlen(text) + 1;
    terms->shot = terms->pattern + strlen(terms->pattern) + 1;
    return terms->frames.stride > 0 && strlen(terms->pattern) < MOTES_PATH_SIZE;
}

/* Looks among the other running jobs' claims. Only a job that holds the folder's lock may clean up
 * dead jobs' claims. */
static bool find(const motes_claim *claim, relation *is_wanted, bool cleans_up) {
    char name[MOTES_PATH_SIZE + 2], text[TERMS_SIZE + 3];
    (void)snprintf(name, sizeof name, "%.*s.", (int)claim->folder_length, claim->path);
    DIR *folder = opendir(name);
    if (!folder) {
        return false;
    }
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(folder));) {
        const bool is_others =
            fnmatch(".motes-*.claim", entry->d_name, 0) == 0 &&
            !(claim->is_held && strcmp(entry->d_name, claim->path + claim->folder_length) == 0);
        const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
        const int file = is_others ? openat(dirfd(folder), entry->d_name, flags) : -1;
        if (file < 0) {
            continue;
        }
        motes_claim_terms theirs;
        if (flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            is_found = read_terms(file, text, &theirs) && is_wanted(&claim->terms, &theirs);
        } else if (cleans_up) {
            (void)unlinkat(dirfd(folder), entry->d_name, 0);
        }
        (void)close(file);
    }
    (void)closedir(folder);
    return is_found;
}

bool motes_claim_is_shared(const motes_claim *claim) {
    return find(claim, are_same_shot, false);
}

bool motes_claim_is_contested(const motes_claim *claim) {
    return find(claim, are_different_shots, false);
}

static motes_status add(motes_claim *claim, const char *pattern) {
    errno = EEXIST;
    claim->file = -1;
    for (unsigned number = 0; claim->file < 0 && errno == EEXIST; number++) {
        (void)snprintf(claim->path + claim->folder_length,
                       sizeof claim->path - claim->folder_length, ".motes-%u.claim", number);
        claim->file = open(claim->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (claim->file < 0) {
        return motes_cannot_write(pattern);
    }
    claim->is_held = true;
    claim->holder = getpid();
    (void)fchmod(claim->file, 0644); /* whatever the umask, other users' jobs must read it */
    motes_status status = MOTES_OK;
    if (!write_terms(claim->file, &claim->terms)) {
        status = motes_cannot_write(pattern);
        motes_claim_release(claim);
    }
    /* After the terms, since NFS sends what was written when a file is locked. */
    while (claim->is_held && flock(claim->file, LOCK_EX) != 0 && errno == EINTR) {
    }
    return status;
}

motes_status motes_claim_take(motes_claim *claim, motes_claim_terms terms, const char *advice) {
    const char *pattern = terms.pattern;
    claim->folder_length = terms.kind == MOTES_CLAIM_FILE ? (size_t)motes_folder_length(pattern)
                                                          : motes_pattern_folder_length(pattern);
    claim->terms = terms;
    claim->terms.pattern += claim->folder_length;
    char lock_path[sizeof claim->path];
    (void)snprintf(lock_path, sizeof lock_path, "%.*s.motes.lock", (int)claim->folder_length,
                   pattern);
    memcpy(claim->path, lock_path, strlen(lock_path) + 1);
    MOTES_TRY(motes_make_folders(lock_path));
    const int lock = motes_lock_take(lock_path);
    if (lock < 0) {
        return motes_cannot_write(pattern);
    }
    const motes_status status =
        find(claim, clash, true)
            ? MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                         "%s: a job with another scene, pattern or options is writing the same "
                         "%s; %s",
                         pattern, terms.kind == MOTES_CLAIM_FILE ? "file" : "frames or index",
                         advice)
            : add(claim, pattern);
    motes_lock_release(lock_path, lock);
    return status;
}

void motes_claim_release(motes_claim *claim) {
    if (!claim->is_held) {
        return;
    }
    claim->is_held = false;
    if (claim->holder == getpid()) { /* and not a child that it has forked */
        (void)unlink(claim->path);
    }
    (void)close(claim->file);
}
