#include "io/util/writer_thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Longer than a piece takes. On a busy virtual machine, so is waking a CPU that has gone idle.
     */
    POLLING_NS = 3000000
};

typedef enum phase {
    IDLE = 1,
    QUEUED = 2,
    RUNNING = 4,
    STOPPING = 8
} phase;

struct motes_writer_thread {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    motes_status (*job)(void *context);
    void *context;
    _Atomic phase phase;
    motes_status status;
    char message[1024];
};

static void enter(motes_writer_thread *writer, phase next) {
    pthread_mutex_lock(&writer->lock);
    writer->phase = next;
    pthread_mutex_unlock(&writer->lock);
    pthread_cond_broadcast(&writer->changed);
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void wait_for(motes_writer_thread *writer, unsigned phases) {
    for (int64_t end = now_ns() + POLLING_NS; !(writer->phase & phases) && now_ns() < end;) {
        sched_yield();
    }
    pthread_mutex_lock(&writer->lock);
    while (!(writer->phase & phases)) {
        pthread_cond_wait(&writer->changed, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
}

/* By whichever thread comes first. */
static void run_if_queued(motes_writer_thread *writer) {
    if (atomic_compare_exchange_strong(&writer->phase, &(phase){QUEUED}, RUNNING)) {
        writer->status = writer->job(writer->context);
        if (writer->status != MOTES_OK) {
            (void)snprintf(writer->message, sizeof writer->message, "%s", motes_error_message());
        }
        enter(writer, IDLE);
    }
}

static void *thread_main(void *context) {
    motes_writer_thread *writer = context;
    while (writer->phase != STOPPING) {
        run_if_queued(writer);
        wait_for(writer, QUEUED | STOPPING);
    }
    return NULL;
}

motes_writer_thread *motes_writer_thread_create(motes_status (*job)(void *context), void *context) {
    motes_writer_thread *writer = malloc(sizeof *writer);
    if (!writer) {
        return NULL;
    }
    *writer = (motes_writer_thread){.lock = PTHREAD_MUTEX_INITIALIZER,
                                    .changed = PTHREAD_COND_INITIALIZER,
                                    .phase = IDLE,
                                    .job = job,
                                    .context = context};
    sigset_t all, kept;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &kept);
    const bool started = pthread_create(&writer->thread, NULL, thread_main, writer) == 0;
    pthread_sigmask(SIG_SETMASK, &kept, NULL);
    if (!started) {
        free(writer);
        return NULL;
    }
    return writer;
}

void motes_writer_thread_destroy(motes_writer_thread *writer) {
    if (writer) {
        wait_for(writer, IDLE);
        enter(writer, STOPPING);
        pthread_join(writer->thread, NULL);
        pthread_cond_destroy(&writer->changed);
        pthread_mutex_destroy(&writer->lock);
        free(writer);
    }
}

void motes_writer_thread_start(motes_writer_thread *writer) {
    enter(writer, QUEUED);
}

motes_status motes_writer_thread_wait(motes_writer_thread *writer) {
    run_if_queued(writer);
    wait_for(writer, IDLE);
    return writer->status == MOTES_OK ? MOTES_OK
                                      : MOTES_FAIL(writer->status, "%s", writer->message);
}
