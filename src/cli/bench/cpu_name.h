#ifndef MOTES_CLI_BENCH_CPU_NAME_H
#define MOTES_CLI_BENCH_CPU_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* The processor's model, for telling machines apart. Returns false where the system has no word. */
bool motes_cpu_name(char *name, size_t size);

#endif
