/* A thread that does one errand at a time, while its owner prepares the next. */
#ifndef MOTES_IO_UTIL_WRITER_THREAD_H
#define MOTES_IO_UTIL_WRITER_THREAD_H

#include "io/util/common.h"

typedef struct motes_relay motes_relay;

/* Null if no thread can be had. It gets no signals. */
motes_relay *motes_relay_create(motes_status (*errand)(void *context), void *context);
void motes_relay_destroy(motes_relay *relay);

/* Runs the errand once. Wait for it before starting another. */
void motes_relay_start(motes_relay *relay);

/* Does the errand itself if the thread has not begun it. Returns the latest errand's status, and
 * gives this thread its message. */
motes_status motes_relay_wait(motes_relay *relay);

#endif
