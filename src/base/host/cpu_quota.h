/* A container's CPU quota. OpenMP runtimes cannot see it, and threads beyond it are throttled. */
#ifndef MOTES_BASE_HOST_CPU_QUOTA_H
#define MOTES_BASE_HOST_CPU_QUOTA_H

#include <stdint.h>

/* Returns `cpus`, or the smallest quota of the process's control group and its parents if that is
 * lower, rounded up. `root` goes before every path that is read: "" for the real system. */
uint32_t motes_cpus_within_quota(const char *root, uint32_t cpus);

#endif
