/* A thread that does one job at a time, while its owner prepares the next. */
#ifndef MOTES_IO_UTIL_WRITER_THREAD_H
#define MOTES_IO_UTIL_WRITER_THREAD_H

#include "io/util/common.h"

typedef struct motes_writer_thread motes_writer_thread;

/* Null if no thread can be had. It gets no signals. */
motes_writer_thread *motes_writer_thread_create(motes_status (*job)(void *context), void *context);
void motes_writer_thread_destroy(motes_writer_thread *writer);

/* Runs the job once. Wait for it before starting another. */
void motes_writer_thread_start(motes_writer_thread *writer);

/* Does the job itself if the thread has not begun it. Returns the latest job's status, and
 * gives this thread its message. */
motes_status motes_writer_thread_wait(motes_writer_thread *writer);

#endif
