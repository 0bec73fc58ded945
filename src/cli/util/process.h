/* Signals, clocks and the process's own start-up. */
#ifndef MOTES_CLI_UTIL_PROCESS_H
#define MOTES_CLI_UTIL_PROCESS_H

#include "io/util/common.h"

void motes_process_start(char **argv);

/* From here on SIGINT, SIGTERM and SIGHUP only ask the command to stop, so that it can tidy up. */
void motes_catch_interruptions(void);

/* The signal that has asked, or 0. */
int motes_interruption(void);
motes_status motes_check_interruption(void);
int motes_is_interrupted(void *user); /* for a writer's `cancelled` */

/* Gives this thread back the CPUs that the process began with, for programs that it starts. */
void motes_unpin(void);

/* May start the program again from the top, so call it before reading or writing anything. */
void motes_let_idle_workers_sleep(void);

/* In seconds. */
double motes_wall_clock(void);
double motes_cpu_clock(void);

/* Returns early when interrupted. */
void motes_sleep_until(double wall_time);

#endif
