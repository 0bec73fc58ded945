/* Threads that stay together through many short jobs. The leader posts each job and takes part in
 * it, and the others wait for it without sleeping.
 *
 * A job's tasks are cut into even shares. Each thread starts with the same share every time, so it
 * finds its memory in its own cache and on its own node, and then helps with the others. The leader
 * waits only for tasks that have begun, so a thread that is late holds up nothing. */
#ifndef MOTES_BASE_HOST_TEAM_H
#define MOTES_BASE_HOST_TEAM_H

#include <motes/base.h>

enum {
    MOTES_MOST_SHARES = 128 /* further threads take turns with these */
};

/* On a cache line of its own. */
typedef struct motes_team_counter {
    _Alignas(64) uint64_t value;
} motes_team_counter;

typedef struct motes_team {
    uint32_t share_count;
    motes_task *task;
    void *context;
    motes_team_counter posted, finished;          /* jobs, and the present one's tasks */
    motes_team_counter shares[MOTES_MOST_SHARES]; /* the next task, and above it the end */
} motes_team;

void motes_team_init(motes_team *team, uint32_t threads);

/* For the leader. Returns when task(context, i) has been run for each i below `count`. */
void motes_team_run(motes_team *team, motes_task *task, void *context, uint32_t count);
void motes_team_dismiss(motes_team *team);

/* For each other thread, with its number. Returns when the team has been dismissed. */
void motes_team_serve(motes_team *team, uint32_t thread);

#endif
