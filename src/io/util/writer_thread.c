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
    OFFERED = 2,
    TAKEN = 4,
    DISMISSED = 8
} phase;

struct motes_relay {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    motes_status (*errand)(void *context);
    void *context;
    _Atomic phase phase;
    motes_status status;
    char message[1024];
};

static void enter(motes_relay *relay, phase next) {
    pthread_mutex_lock(&relay->lock);
    relay->phase = next;
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_broadcast(&relay->changed);
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void wait_for(motes_relay *relay, unsigned phases) {
    for (int64_t end = now_ns() + POLLING_NS; !(relay->phase & phases) && now_ns() < end;) {
        sched_yield();
    }
    pthread_mutex_lock(&relay->lock);
    while (!(relay->phase & phases)) {
        pthread_cond_wait(&relay->changed, &relay->lock);
    }
    pthread_mutex_unlock(&relay->lock);
}

/* By whichever thread comes first. */
static void run_if_offered(motes_relay *relay) {
    if (atomic_compare_exchange_strong(&relay->phase, &(phase){OFFERED}, TAKEN)) {
        relay->status = relay->errand(relay->context);
        if (relay->status != MOTES_OK) {
            (void)snprintf(relay->message, sizeof relay->message, "%s", motes_error_message());
        }
        enter(relay, IDLE);
    }
}

static void *serve(void *context) {
    motes_relay *relay = context;
    while (relay->phase != DISMISSED) {
        run_if_offered(relay);
        wait_for(relay, OFFERED | DISMISSED);
    }
    return NULL;
}

motes_relay *motes_relay_create(motes_status (*errand)(void *context), void *context) {
    motes_relay *relay = malloc(sizeof *relay);
    if (!relay) {
        return NULL;
    }
    *relay = (motes_relay){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .phase = IDLE,
                           .errand = errand,
                           .context = context};
    sigset_t all, kept;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &kept);
    const bool started = pthread_create(&relay->thread, NULL, serve, relay) == 0;
    pthread_sigmask(SIG_SETMASK, &kept, NULL);
    if (!started) {
        free(relay);
        return NULL;
    }
    return relay;
}

void motes_relay_destroy(motes_relay *relay) {
    if (relay) {
        wait_for(relay, IDLE);
        enter(relay, DISMISSED);
        pthread_join(relay->thread, NULL);
        pthread_cond_destroy(&relay->changed);
        pthread_mutex_destroy(&relay->lock);
        free(relay);
    }
}

void motes_relay_start(motes_relay *relay) {
    enter(relay, OFFERED);
}

motes_status motes_relay_wait(motes_relay *relay) {
    run_if_offered(relay);
    wait_for(relay, IDLE);
    return relay->status == MOTES_OK ? MOTES_OK : MOTES_FAIL(relay->status, "%s", relay->message);
}
