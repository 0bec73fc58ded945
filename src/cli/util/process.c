#include "cli/util/process.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sched.h>
#include <sys/auxv.h>
#endif

static char **arguments;
static atomic_int interruption; /* the handler may run on any thread */

#ifdef __linux__

static cpu_set_t first_cpus;

/* Under OMP_PROC_BIND, libgomp pins this thread to one CPU as it loads. This runs before that. */
static void note_first_cpus(void) {
    (void)sched_getaffinity(0, sizeof first_cpus, &first_cpus);
}
__attribute__((used,
               section(".preinit_array"))) static void (*const at_load)(void) = note_first_cpus;

void motes_unpin(void) {
    (void)sched_setaffinity(0, sizeof first_cpus, &first_cpus);
}

/* OpenMP's workers spin between frames unless OMP_WAIT_POLICY says otherwise, and libgomp reads it
 * only as the program loads. If the restart fails we go on, and merely waste the CPU. */
void motes_let_idle_workers_sleep(void) {
    char self[PATH_MAX];
    const bool is_the_loader = getauxval(AT_BASE) == 0; /* whose own arguments we do not have */
    if (!getenv("OMP_WAIT_POLICY") && !is_the_loader && realpath("/proc/self/exe", self) &&
        setenv("OMP_WAIT_POLICY", "passive", 0) == 0) {
        motes_unpin();
        (void)execv(self, arguments);
    }
}

#else

void motes_unpin(void) {}

void motes_let_idle_workers_sleep(void) {}

#endif

void motes_process_start(char **argv) {
    arguments = argv;
    (void)signal(SIGXFSZ, SIG_IGN); /* a file-size limit then fails a write, as a full disk does */
}

static void note_interruption(int number) {
    interruption = number;
}

void motes_catch_interruptions(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < MOTES_COUNT_OF(numbers); i++) {
        struct sigaction action;
        (void)sigaction(numbers[i], NULL, &action);
        if (numbers[i] == SIGHUP && action.sa_handler == SIG_IGN) {
            continue; /* under nohup */
        }
        action.sa_handler = note_interruption;
        action.sa_flags = 0; /* no SA_RESTART: a write to a stalled pipe must give up */
        (void)sigaction(numbers[i], &action, NULL);
    }
}

int motes_interruption(void) {
    return interruption;
}

int motes_is_interrupted(void *user) {
    (void)user;
    return motes_interruption();
}

motes_status motes_check_interruption(void) {
    return interruption ? MOTES_FAIL(MOTES_ERROR_STATE, "interrupted") : MOTES_OK;
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    (void)clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double motes_wall_clock(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double motes_cpu_clock(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void motes_sleep_until(double wall_time) {
    const double longest_nap = 0.1; /* a signal that lands on a worker does not wake this thread */
    while (!interruption) {
        double left = wall_time - motes_wall_clock();
        if (left <= 0) {
            return;
        }
        const struct timespec nap = {0, (long)(1e9 * fmin(left, longest_nap))};
        (void)nanosleep(&nap, NULL);
    }
}
