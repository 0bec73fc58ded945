/* Running tasks side by side. threads.c holds every OpenMP pragma. */
#ifndef MOTES_BASE_THREADS_H
#define MOTES_BASE_THREADS_H

#include <motes/base.h>

#include <stdbool.h>

/* Runs task(context, i) for each i below `count`, through `hook` if it has a function and else on
 * up to `threads` OpenMP threads. One task, or one thread, runs on the caller alone. Every task
 * runs in the standard floating-point mode, and each thread gets its own mode back. */
void motes_run_tasks(const motes_parallel_for *hook, uint32_t threads, motes_task *task,
                     void *context, uint32_t count);

/* Calls work(context, 0) inside one OpenMP region, whose threads then wait for each motes_run_tasks
 * that it makes. So those cost no fork and no join. */
void motes_keep_team(uint32_t threads, motes_task *work, void *context);

/* Whether the caller is such work. */
bool motes_has_team(void);

/* As many of them as OpenMP would start. */
uint32_t motes_threads_allowed(uint32_t wanted);

#endif
