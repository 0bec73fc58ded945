#include "base/parallel.h"

#include "base/threads.h"

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* Several times what it takes to hand work to a thread that is waiting for it, as a team's are and
 * a host's usually are. A build that looks for races sets it to 1. */
#ifndef MOTES_EFFORT_PER_THREAD
#define MOTES_EFFORT_PER_THREAD 8192
#endif

enum {
    /* OpenMP may have put its threads to sleep, and waking one takes about this much. */
    EFFORT_TO_WAKE = MOTES_EFFORT_PER_THREAD > 1 ? 8 * MOTES_EFFORT_PER_THREAD : 1,
    /* Several each, so that a thread that is slow or late does less. A power of two. */
    TASKS_PER_THREAD = 8
};

typedef struct job {
    motes_range_task *task;
    void *context;
    uint64_t items;
    uint32_t tasks;
    uint32_t flip; /* turns each thread's tasks round */
} job;

static void run_range(void *context, uint32_t index) {
    const job *whole = context;
    index ^= whole->flip;
    whole->task(whole->context, whole->items * index / whole->tasks,
                whole->items * (index + 1) / whole->tasks, index);
}

static uint64_t threads_for(const motes_runner *runner, uint64_t effort) {
    if (runner->threads < 2 || effort < 2 * (uint64_t)MOTES_EFFORT_PER_THREAD) {
        return 1;
    }
    const bool are_waiting = runner->parallel_for.run || motes_has_team();
    const uint64_t threads = effort / (are_waiting ? MOTES_EFFORT_PER_THREAD : EFFORT_TO_WAKE);
    return threads < runner->threads ? threads : runner->threads;
}

bool motes_is_shared(const motes_runner *runner, uint64_t effort) {
    return threads_for(runner, effort) > 1;
}

uint32_t motes_parallel_sweep(const motes_runner *runner, uint64_t items, uint64_t effort,
                              bool backwards, motes_range_task *task, void *context) {
    const uint64_t threads = threads_for(runner, effort);
    uint64_t tasks = threads > 1 ? threads * TASKS_PER_THREAD : 1;
    tasks = tasks < items ? tasks : items;
    tasks = tasks < MOTES_MAX_TASKS ? tasks : MOTES_MAX_TASKS;
    job whole = {task, context, items, (uint32_t)tasks,
                 backwards && tasks % TASKS_PER_THREAD == 0 ? TASKS_PER_THREAD - 1 : 0};
    /* The team keeps its size, because OpenMP runtimes stop and start threads when it changes. */
    motes_run_tasks(&runner->parallel_for, runner->threads, run_range, &whole, whole.tasks);
    return whole.tasks;
}

void motes_parallel_stages(const motes_runner *runner, uint64_t effort, motes_task *stages,
                           void *context) {
    const bool keeps_team = !runner->parallel_for.run && motes_is_shared(runner, effort);
    motes_keep_team(keeps_team ? runner->threads : 1, stages, context);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the intrinsic writes to it */
uint64_t motes_shared_add(uint64_t *counter, uint64_t amount) {
#ifdef _MSC_VER
    return (uint64_t)_InterlockedExchangeAdd64((volatile long long *)counter, (long long)amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the intrinsic writes to it */
void motes_shared_raise(uint32_t *number, uint32_t least) {
    for (uint32_t expected = 0, seen; expected < least; expected = seen) {
#ifdef _MSC_VER
        seen = (uint32_t)_InterlockedCompareExchange((volatile long *)number, (long)least,
                                                     (long)expected);
#else
        seen = __sync_val_compare_and_swap(number, expected, least);
#endif
        seen = seen == expected ? least : seen;
    }
}
