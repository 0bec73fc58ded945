/* A job's hold on an output, from before its first step until it ends or dies. Jobs with the same
 * purpose share it, as do those of which one's purpose is the beginning of the other's. */
#ifndef MOTES_CLI_CLAIM_H
#define MOTES_CLI_CLAIM_H

#include "io/output.h"

enum {
    MOTES_HIDDEN_PATH_SIZE = MOTES_PATH_SIZE + 64
};

/* Zero it to begin. */
typedef struct motes_claim {
    char path[MOTES_HIDDEN_PATH_SIZE];      /* of the hidden file that holds the purpose */
    char lock_path[MOTES_HIDDEN_PATH_SIZE]; /* of the one that jobs take turns with */
    int file, lock;
    bool is_held;
} motes_claim;

/* Makes the folders that `path` needs. If a running job has it for another purpose, the message is
 * `path` and `refusal`. Errors: ARGUMENT for that, and IO. */
motes_status motes_claim_take(motes_claim *claim, const char *path, const char *purpose,
                              const char *refusal);
void motes_claim_release(motes_claim *claim);

/* Between these, no other job that shares the claim is between them. Errors: IO. */
motes_status motes_claim_lock(motes_claim *claim);
void motes_claim_unlock(motes_claim *claim);

/* Whether no other running job shares it. Ask between those two. */
bool motes_claim_is_sole(const motes_claim *claim);

#endif
