#include "io/relay.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

struct motes_relay {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    motes_status (*errand)(void *context);
    void *context;
    bool busy, dismissed;
    motes_status status;
    char message[1024];
};

static void set(motes_relay *relay, bool *flag, bool value) {
    pthread_mutex_lock(&relay->lock);
    *flag = value;
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_broadcast(&relay->changed);
}

/* False if the relay was dismissed instead. */
static bool wait_until(motes_relay *relay, bool busy) {
    pthread_mutex_lock(&relay->lock);
    while (relay->busy != busy && !relay->dismissed) {
        pthread_cond_wait(&relay->changed, &relay->lock);
    }
    const bool reached = relay->busy == busy;
    pthread_mutex_unlock(&relay->lock);
    return reached;
}

static void *serve(void *context) {
    motes_relay *relay = context;
    while (wait_until(relay, true)) {
        relay->status = relay->errand(relay->context);
        if (relay->status != MOTES_OK) {
            (void)snprintf(relay->message, sizeof relay->message, "%s", motes_error_message());
        }
        set(relay, &relay->busy, false);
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
        set(relay, &relay->dismissed, true);
        pthread_join(relay->thread, NULL);
        pthread_cond_destroy(&relay->changed);
        pthread_mutex_destroy(&relay->lock);
        free(relay);
    }
}

void motes_relay_start(motes_relay *relay) {
    set(relay, &relay->busy, true);
}

motes_status motes_relay_wait(motes_relay *relay) {
    wait_until(relay, false);
    return relay->status == MOTES_OK ? MOTES_OK : MOTES_FAIL(relay->status, "%s", relay->message);
}
