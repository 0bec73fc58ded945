#include "base/parallel.h"

#include "base/threads.h"

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* About as long as it takes to wake a sleeping thread. A build that looks for races sets it to
 * 1. */
#ifndef MOTES_EFFORT_PER_THREAD
#define MOTES_EFFORT_PER_THREAD 65536
#endif

enum {
    /* Several each, so that a thread that is slow or late does less. */
    TASKS_PER_THREAD = 8
};

typedef struct job {
    motes_range_task *task;
    void *context;
    uint64_t items;
    uint32_t tasks;
} job;

static void run_range(void *context, uint32_t index) {
    const job *whole = context;
    whole->task(whole->context, whole->items * index / whole->tasks,
                whole->items * (index + 1) / whole->tasks, index);
}

uint32_t motes_parallel_loop(const motes_runner *runner, uint64_t items, uint64_t effort,
                             motes_range_task *task, void *context) {
    uint64_t threads = effort / MOTES_EFFORT_PER_THREAD;
    threads = threads < runner->threads ? threads : runner->threads;
    uint64_t tasks = threads > 1 ? threads * TASKS_PER_THREAD : 1;
    tasks = tasks < items ? tasks : items;
    job whole = {task, context, items, tasks < MOTES_MAX_TASKS ? (uint32_t)tasks : MOTES_MAX_TASKS};
    /* The team keeps its size, because OpenMP runtimes stop and start threads when it changes. */
    motes_run_tasks(&runner->parallel_for, runner->threads, run_range, &whole, whole.tasks);
    return whole.tasks;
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
