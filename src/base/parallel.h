/* The kernels and threads that an algorithm runs on, and how a job is cut into tasks. */
#ifndef MOTES_BASE_PARALLEL_H
#define MOTES_BASE_PARALLEL_H

#include <motes/base.h>

#include <stdbool.h>

enum {
    MOTES_MAX_TASKS = 1024
};

/* Adds to a counter that tasks share, and returns what it held. It orders no other access. */
uint64_t motes_shared_add(uint64_t *counter, uint64_t amount);

/* Likewise, raises a number to at least `least`. */
void motes_shared_raise(uint32_t *number, uint32_t least);

typedef struct motes_runner {
    const struct motes_kernels *kernels;
    motes_parallel_for parallel_for;
    uint32_t threads;
} motes_runner;

typedef void motes_range_task(void *context, uint64_t first, uint64_t end, uint32_t task);

/* The loop below. Going `backwards`, each thread has the same ranges and takes them in reverse. */
uint32_t motes_parallel_sweep(const motes_runner *runner, uint64_t items, uint64_t effort,
                              bool backwards, motes_range_task *task, void *context);

/* Covers items 0 to `items` with ranges, and returns the number of tasks. `effort` is the whole job
 * in units of about one particle read and written; a small job stays on the calling thread. */
static inline uint32_t motes_parallel_loop(const motes_runner *runner, uint64_t items,
                                           uint64_t effort, motes_range_task *task, void *context) {
    return motes_parallel_sweep(runner, items, effort, false, task, context);
}

/* Whether a loop of that effort would leave the calling thread. */
bool motes_is_shared(const motes_runner *runner, uint64_t effort);

/* Calls stages(context, 0) on this thread. If the `effort` of all its loops is enough, the other
 * threads stand by from one loop to the next. */
void motes_parallel_stages(const motes_runner *runner, uint64_t effort, motes_task *stages,
                           void *context);

#endif
