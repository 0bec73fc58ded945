/* Keeps to OpenMP 2.0, which is all that MSVC accepts. */
#include "base/threads.h"

#include "base/float_mode.h"
#include "base/host/cpu_quota.h"
#include "base/host/openmp_runtime.h"
#include "base/host/team.h"
#include "base/thread_local.h"

#include <motes/cpu.h>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifndef _WIN32
#include <unistd.h>
#endif

typedef struct job {
    motes_task *task;
    void *context;
    uint32_t count;
} job;

/* The team that this thread leads, between its jobs. */
static MOTES_THREAD_LOCAL motes_team *waiting_team;

/* The mode belongs to a thread, and a worker need not share its caller's. */
static void run_in_standard_mode(void *context, uint32_t index) {
    const job *work = context;
    motes_float_mode host_mode = motes_float_mode_enter();
    work->task(work->context, index);
    motes_float_mode_leave(host_mode);
}

#ifdef _OPENMP

/* libgomp keeps a team for each thread that opens a region. After a fork that thread would wait for
 * ever for workers that stayed in the parent. */
static bool team_was_lost_in_fork(void) {
#ifdef _WIN32
    return false;
#else
    static MOTES_THREAD_LOCAL pid_t team_process;
    pid_t process = getpid();
    if (team_process == 0) {
        team_process = process;
    }
    return team_process != process;
#endif
}

/* The whole team even for a few tasks: libgomp ends the threads that a smaller one leaves out, and
 * the next region would pay to start them again. */
static bool lead_team(uint32_t threads, motes_task *work, void *context) {
    if (team_was_lost_in_fork()) {
        return false;
    }
    motes_keep_openmp_loaded((motes_any_function *)omp_get_num_procs);
    motes_team team;
    motes_team_init(&team, threads);
#pragma omp parallel num_threads((int)threads)
    if (omp_get_thread_num() == 0) {
        waiting_team = &team;
        work(context, 0);
        waiting_team = NULL;
        motes_team_dismiss(&team);
    } else {
        motes_team_serve(&team, (uint32_t)omp_get_thread_num());
    }
    return true;
}

uint32_t motes_threads_allowed(uint32_t wanted) {
#if _OPENMP >= 200805
    const uint32_t limit = (uint32_t)omp_get_thread_limit();
    wanted = wanted < limit ? wanted : limit;
#endif
    return wanted;
}

uint32_t motes_default_threads(void) {
    /* Not sched_getaffinity: under OMP_PROC_BIND the runtime has pinned this thread to one CPU. */
    int cpus = omp_get_num_procs();
    int wanted = omp_get_max_threads();
    return motes_threads_allowed(
        motes_cpus_within_quota("", (uint32_t)(wanted < cpus ? wanted : cpus)));
}

int motes_has_openmp(void) {
    return 1;
}

#else

static bool lead_team(uint32_t threads, motes_task *work, void *context) {
    (void)threads;
    (void)work;
    (void)context;
    return false;
}

uint32_t motes_threads_allowed(uint32_t wanted) {
    (void)wanted;
    return 1;
}

uint32_t motes_default_threads(void) {
    return 1;
}

int motes_has_openmp(void) {
    return 0;
}

#endif

void motes_keep_team(uint32_t threads, motes_task *work, void *context) {
    if (threads < 2 || !lead_team(threads, work, context)) {
        work(context, 0);
    }
}

bool motes_has_team(void) {
    return waiting_team != NULL;
}

static void run_on_team(void *context, uint32_t unused) {
    job *work = context;
    motes_team *team = waiting_team;
    (void)unused;
    waiting_team = NULL;
    motes_team_run(team, run_in_standard_mode, work, work->count);
    waiting_team = team;
}

void motes_run_tasks(const motes_parallel_for *hook, uint32_t threads, motes_task *task,
                     void *context, uint32_t count) {
    job work = {task, context, count};
    if (count > 1 && threads > 1) {
        if (hook && hook->run) {
            hook->run(hook->user, run_in_standard_mode, &work, count);
            return;
        }
        if (waiting_team) {
            run_on_team(&work, 0);
            return;
        }
        if (lead_team(threads, run_on_team, &work)) {
            return;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        run_in_standard_mode(&work, index);
    }
}
