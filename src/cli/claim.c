/* Each holder has a shared flock on the claim's file, so a job that can lock it exclusively knows
 * that it is alone. The system drops a dead job's lock. */
#include "cli/claim.h"
#include "io/temporary.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 240 /* which leaves room for an ending within the usual limit of 255 */
};

static void name_hidden(const char *path, const char *ending, char name[MOTES_HIDDEN_PATH_SIZE]) {
    const char *slash = strrchr(path, '/'), *own = slash ? slash + 1 : path;
    (void)snprintf(name, MOTES_HIDDEN_PATH_SIZE, "%.*s.%.*s.%s", (int)(own - path), path,
                   LONGEST_NAME, own, ending);
}

motes_status motes_claim_lock(motes_claim *claim) {
    claim->lock = motes_lock_take(claim->lock_path);
    return claim->lock < 0 ? motes_cannot_write(claim->lock_path) : MOTES_OK;
}

void motes_claim_unlock(motes_claim *claim) {
    motes_lock_release(claim->lock_path, claim->lock);
}

static bool is_alone(int file) {
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool motes_claim_is_sole(const motes_claim *claim) {
    const bool is_sole = is_alone(claim->file);
    (void)flock(claim->file, LOCK_SH); /* even a failed attempt gives up the shared lock */
    return is_sole;
}

static motes_status join(motes_claim *claim, const char *path, const char *purpose,
                         const char *refusal) {
    const ssize_t length = (ssize_t)strlen(purpose);
    if (is_alone(claim->file)) {
        if (ftruncate(claim->file, 0) != 0 ||
            pwrite(claim->file, purpose, (size_t)length, 0) != length) {
            const motes_status status = motes_cannot_write(path);
            (void)unlink(claim->path);
            return status;
        }
        (void)flock(claim->file, LOCK_SH);
        return MOTES_OK;
    }
    (void)flock(claim->file, LOCK_SH); /* first, since NFS refreshes its cache at a lock */
    char theirs[2 * MOTES_PATH_SIZE];
    const ssize_t known = pread(claim->file, theirs, sizeof theirs, 0);
    if (known <= 0 || memcmp(theirs, purpose, (size_t)(known < length ? known : length)) != 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: %s", path, refusal);
    }
    if (known < length) { /* another user's claim may be read-only, and is then left as it is */
        const ssize_t written = pwrite(claim->file, purpose, (size_t)length, 0);
        (void)written;
    }
    return MOTES_OK;
}

motes_status motes_claim_take(motes_claim *claim, const char *path, const char *purpose,
                              const char *refusal) {
    name_hidden(path, "claim", claim->path);
    name_hidden(path, "lock", claim->lock_path);
    MOTES_TRY(motes_make_folders(claim->path));
    MOTES_TRY(motes_claim_lock(claim));
    claim->file = motes_lock_open(claim->path);
    const motes_status status =
        claim->file < 0 ? motes_cannot_write(claim->path) : join(claim, path, purpose, refusal);
    claim->is_held = status == MOTES_OK;
    if (!claim->is_held && claim->file >= 0) {
        (void)close(claim->file);
    }
    motes_claim_unlock(claim);
    return status;
}

void motes_claim_release(motes_claim *claim) {
    if (!claim->is_held) {
        return;
    }
    claim->is_held = false;
    claim->lock = motes_lock_take(claim->lock_path);
    if (claim->lock >= 0 && is_alone(claim->file)) {
        (void)unlink(claim->path);
    }
    (void)close(claim->file);
    if (claim->lock >= 0) {
        motes_claim_unlock(claim);
    }
}
